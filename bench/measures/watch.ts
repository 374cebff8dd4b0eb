// Side by side with kubectl, on a real API server that takes 500 writes a second.

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ControlPlane } from '../../e2e/harness/control-plane';
import { screenOf } from '../../e2e/harness/screens';
import { findProgram } from '../../scripts/test-programs.js';
import { startLoad } from '../load/child';
import { openOverview, withTab } from '../probes/browser';
import { costOver, launch } from '../probes/leasewatch';
import { peakResidentBytes } from '../probes/process';
import { atMost, count, megabytes, microseconds, milliseconds, percentile, times } from '../report';
import { lasting } from '../settings';

const BARE_WATCH = join(import.meta.dirname, '..', 'probes', 'bare-watch.js');
const POD = /controller-\d+-6d55bf4879-\d{5}/g;

/** When each Pod's name is first in a frame of the page. */
function noteHolders(table, pod) {
  const seenAt = {};
  new MutationObserver(() => {
    const fresh = table.textContent.match(pod).filter((name) => !(name in seenAt));
    requestAnimationFrame(() => fresh.forEach((name) => (seenAt[name] ??= Date.now())));
  }).observe(table, { subtree: true, childList: true, characterData: true });
  return seenAt;
}

async function lagsBehind(kubectl, page, writer) {
  const printedAt = new Map();
  kubectl.onOutput((text) => {
    for (const name of text.match(POD) ?? []) {
      if (!name.endsWith('-00000') && !printedAt.has(name)) printedAt.set(name, Date.now());
    }
  });
  const noted = await screenOf(page).table.evaluateHandle(noteHolders, POD);
  writer.signal('SIGUSR2');
  await sleep(lasting(52));
  const printed = [...printedAt];
  await sleep(2000);
  const shownAt = await noted.jsonValue();
  return printed.map(([name, at]) => (shownAt[name] ?? Infinity) - at);
}

async function measureOn(plane, sandbox, page) {
  const { url, caFile, tokens } = plane;
  const size = { nodes: 5000, elections: 20 };
  const writer = await startLoad(sandbox, 'writer.ts', {
    url,
    caFile,
    token: tokens.admin,
    ...size,
  });

  const kubeconfig = plane.kubeconfig();
  const leasewatch = await launch(sandbox, kubeconfig);
  const watchAll = ['--kubeconfig', kubeconfig, ...'get leases -A -w -o json'.split(' ')];
  const kubectl = sandbox.start(findProgram('kubectl'), watchAll);
  const bare = sandbox.start(process.execPath, [BARE_WATCH, url, caFile, tokens.admin]);
  await openOverview(page, leasewatch);
  await sleep(lasting(60));

  const { rate, perEventUs } = await costOver(lasting(45), leasewatch, [kubectl, bare]);
  const [ourUs, kubectlUs, bareUs] = perEventUs;
  await bare.stop();
  const lagsMs = await lagsBehind(kubectl, page, writer);
  const memory = peakResidentBytes(leasewatch);
  await leasewatch.stop('SIGTERM');

  return [
    ['Events a second', count(rate)],
    ['CPU per event: kubectl', microseconds(kubectlUs)],
    [
      'CPU per event: a bare parse',
      `${microseconds(bareUs)}, ${times(bareUs / kubectlUs)} kubectl`,
    ],
    ['CPU per event: leasewatch', microseconds(ourUs)],
    atMost('That, against kubectl', ourUs / kubectlUs, 0.7, times),
    [
      `A new holder on the page, after kubectl prints it: median of ${lagsMs.length}`,
      milliseconds(percentile(lagsMs, 0.5)),
    ],
    atMost('The same, 99th percentile', percentile(lagsMs, 0.99), 250, milliseconds),
    atMost('Peak memory', memory, 250e6, megabytes),
    atMost('Start to a first verdict', leasewatch.startMs, 3000, milliseconds),
  ];
}

export async function measure(sandbox) {
  const plane = new ControlPlane();
  try {
    await plane.start();
    return await withTab((page) => measureOn(plane, sandbox, page));
  } finally {
    await sandbox.close();
    await plane.sandbox.close();
  }
}
