export { TimelineScreen as default } from '@/components/timeline/timeline-screen';
