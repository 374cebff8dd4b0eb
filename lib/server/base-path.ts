/** The base path that the app is built with, and that is replaced when it starts. */
export const BASE_PATH_PLACEHOLDER = '/__leasewatch_base_path__';
