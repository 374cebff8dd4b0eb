export { FindingScreen as default } from '@/components/findings/finding-screen';
