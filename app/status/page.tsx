export { StatusScreen as default } from '@/components/status/status-screen';
