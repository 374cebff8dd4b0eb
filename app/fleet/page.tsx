export { FleetScreen as default } from '@/components/fleet/fleet-screen';
