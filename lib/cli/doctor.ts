import type { z } from 'zod';
import { ConfigError } from '@/lib/config/config-error';
import type { Declared } from '@/lib/config/config-file';
import { checkFlags, serveFlags } from '@/lib/config/flags';
import { examine, isBlocking } from '@/lib/doctor/examine';
import { toItems, toText } from '@/lib/doctor/report';
import { ApiError } from '@/lib/kube/api-error';
import { mayI } from '@/lib/kube/own-access';
import { EXIT, exit } from './lifetime';
import { findCluster } from './subject';

/** It takes the flags of `serve`, and says what that would lack with them. */
export const doctorFlags = serveFlags.extend({ output: checkFlags.shape.output });

export async function doctor(options: z.infer<typeof doctorFlags> & Declared): Promise<void> {
  const cluster = findCluster(options);
  if (!cluster) {
    throw new ConfigError('There is no cluster to examine. Give --kubeconfig, and no --demo.');
  }
  const { name, client } = cluster;
  const plan = { namespaces: options.namespace, authorizesByRbac: false };
  const diagnoses = await examine(plan, (need) => mayI(client, need)).catch((error: unknown) => {
    throw error instanceof ApiError ? new ConfigError(error.message) : error;
  });

  if (options.output === 'json') {
    const clusters = [{ cluster: name, permissions: toItems(diagnoses, plan) }];
    console.log(JSON.stringify({ clusters }, null, 2));
  } else {
    console.log(`The cluster is ${name}, at ${client.target.server.origin}.\n`);
    console.log(toText(diagnoses, plan));
  }
  await exit(diagnoses.some(isBlocking) ? EXIT.forbidden : EXIT.ok);
}
