import type { NextConfig } from 'next';
import { PHASE_DEVELOPMENT_SERVER } from 'next/constants.js';
import { BASE_PATH_PLACEHOLDER } from './lib/server/base-path';

export default function config(phase: string): NextConfig {
  const isDevelopment = phase === PHASE_DEVELOPMENT_SERVER;
  const basePath = isDevelopment ? (process.env.LEASEWATCH_BASE_PATH ?? '') : BASE_PATH_PLACEHOLDER;
  return {
    output: 'standalone',
    outputFileTracingRoot: import.meta.dirname,
    basePath,
    env: { BASE_PATH: basePath },
    poweredByHeader: false,
    images: { unoptimized: true },
    outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
    // `npm run lint` checks types. Doing it again would double the time of a first start.
    typescript: { ignoreBuildErrors: true },
  };
}
