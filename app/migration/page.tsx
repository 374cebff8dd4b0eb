export { MigrationScreen as default } from '@/components/migration/migration-screen';
