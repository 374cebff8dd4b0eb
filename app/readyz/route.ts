// Ready as soon as alive, and also while the API server is down: that is when we are needed.
export { GET } from '../healthz/route';
