export { FindingsScreen as default } from '@/components/findings/findings-screen';
