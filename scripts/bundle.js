import { build } from 'esbuild';
import { ROOT } from './run.js';

/** Bundles a Node.js entry point, apart from Next.js, so that it can start the monitor itself. */
export function bundle(entryPoint, outfile, options = {}) {
  return build({
    absWorkingDir: ROOT,
    entryPoints: [entryPoint],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // The CommonJS packages in the bundle call require() for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    logLevel: 'warning',
    ...options,
  });
}
