export { LockScreen as default } from '@/components/lock/lock-screen';
