export { CostScreen as default } from '@/components/cost/cost-screen';
