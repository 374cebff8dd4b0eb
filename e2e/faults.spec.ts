// Each fault strikes between leasewatch and the real API server, while Leases change and a real
// elector goes on renewing.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lease } from '../testing/objects';
import { FaultProxy } from './harness/fault-proxy';
import { expect, needsControlPlane, test } from './harness/fixtures';
import { serve } from './harness/leasewatch';

needsControlPlane();

const HOURS_MS = 2 * 3_600_000;
const HALF_A_LINE = '{"type":"MODIFIED","object":{"metadata":{"na';

function refuseNextWatch(proxy, refusal) {
  proxy.intercept = (call) => {
    if (call.verb !== 'watch') return;
    proxy.intercept = null;
    return refusal;
  };
}

/**
 * `strike` calls `change` when we are least likely to hear of it, and `outlast` to keep the fault
 * up until the elector would look late. `blind` is what the blind period must say.
 */
const STREAM_FAULTS = {
  'a reset': {
    blind: { reason: 'interrupted' },
    relists: false,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      proxy.reset();
    },
  },
  'a half-open connection': {
    blind: { message: expect.stringContaining('newer than the watch') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
    },
  },
  '410 as a status': {
    blind: { message: expect.stringContaining('answered 410') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      refuseNextWatch(proxy, { code: 410 });
      proxy.reset();
    },
  },
  '410 inside the stream': {
    blind: { message: expect.stringContaining('410: too old resource version') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      const object = { kind: 'Status', code: 410, message: 'too old resource version: 5 (9)' };
      proxy.send(`${JSON.stringify({ type: 'ERROR', object })}\n`, { isLast: true });
    },
  },
  'a line that is cut at the end': {
    blind: { message: expect.stringContaining('could not be read') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      proxy.send(HALF_A_LINE, { isLast: true });
    },
  },
  'a line that is cut, in a stream that goes on': {
    blind: { message: expect.stringContaining('could not be read') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      proxy.send(`${HALF_A_LINE}\n`);
      proxy.unmute();
    },
  },
  'a line of 5 MiB': {
    blind: { message: expect.stringContaining('larger than 4 MiB') },
    relists: true,
    async strike({ proxy, change }) {
      proxy.mute();
      await change();
      proxy.send('x'.repeat(5 * 2 ** 20));
    },
  },
  'our wall clock stepping forwards': {
    blind: { reason: 'paused' },
    async strike({ leasewatch, change }) {
      leasewatch.signal('SIGUSR2');
      await change();
    },
  },
  // Nothing is missed, so there is nothing to own up to.
  'our wall clock stepping back': {
    blind: null,
    async strike({ leasewatch, change, outlast }) {
      leasewatch.signal('SIGUSR2');
      await expect.poll(() => leasewatch.output).toContain(`is -${HOURS_MS} ms off`);
      await change();
      await outlast();
    },
  },
};

const REFUSALS = {
  '429, whose Retry-After is waited out': {
    blind: { message: expect.stringContaining('answered 429') },
    relists: false,
    async strike({ proxy, change }) {
      const from = proxy.calls.length;
      const watches = () => proxy.calls.slice(from).filter(({ verb }) => verb === 'watch');
      refuseNextWatch(proxy, { code: 429, headers: { 'Retry-After': '5' } });
      proxy.reset();
      await change();
      await expect.poll(() => watches().length).toBeGreaterThan(1);
      expect(watches()[1].at - watches()[0].at).toBeGreaterThanOrEqual(4990);
    },
  },
  'RBAC revoked and restored': {
    blind: { reason: 'forbidden' },
    async strike({ plane, proxy, namespace, leasewatch, change, outlast }) {
      await plane.allowViewer(namespace, ['pods']);
      // A watch is authorized only when it begins.
      await expect
        .poll(() => (proxy.reset(), leasewatch.sources()))
        .toMatchObject({ leases: 'forbidden' });
      await change();
      await outlast();
      await plane.allowViewer(namespace, ['leases']);
    },
  },
  '401, until the token file rotates': {
    blind: { reason: 'unauthorized' },
    async strike({ plane, proxy, leasewatch, tokenFile, change, outlast }) {
      proxy.intercept = ({ headers }) => {
        headers.authorization = headers.authorization.replace(plane.tokens.viewer, 'revoked');
      };
      proxy.reset();
      // After the faults before it, the next try may be some seconds off.
      await expect.poll(() => leasewatch.sources()).toMatchObject({ leases: 'unauthorized' });
      await change();
      await outlast();
      writeFileSync(tokenFile, plane.tokens.admin);
    },
  },
};

async function setUp({ plane, sandbox, team: { namespace, elect } }, proxy) {
  elect('web', [15, 10, 1]);
  await plane.allowViewer(namespace, ['leases']);
  const tokenFile = sandbox.path('token');
  writeFileSync(tokenFile, plane.tokens.viewer);
  const kubeconfig = plane.kubeconfig({ user: { tokenFile }, cluster: { server: proxy.url } });
  const leasewatch = await serve(sandbox, ['--kubeconfig', kubeconfig, '--namespace', namespace], {
    NODE_OPTIONS: `--import=${JSON.stringify(join(import.meta.dirname, 'harness', 'stepped-clock.js'))}`,
    CLOCK_STEPS_MS: [HOURS_MS, -2 * HOURS_MS].join(),
  });

  async function freshList() {
    const path = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
    return JSON.parse((await plane.call('GET', path)).answer).items;
  }

  const mutex = (name, holder) => lease(name, { namespace, holder });
  let round = 0;
  await plane.apply(mutex('job-0', 'a'));
  async function change() {
    await plane.delete(mutex(`job-${round}`));
    round += 1;
    await plane.applyAll([mutex(`job-${round}`, 'a'), mutex('passed-on', `holder-${round}`)]);
  }

  async function outlast() {
    const renewedAt = async () => Date.parse((await freshList()).at(-1).spec.renewTime);
    await expect.poll(renewedAt).toBeGreaterThan(Date.now() + 4000);
  }

  const web = { namespace, name: 'web' };
  await expect.poll(() => leasewatch.lock(web)).toMatchObject({ cadenceLearned: true });
  return { plane, proxy, namespace, tokenFile, leasewatch, web, freshList, change, outlast };
}

async function survive(kit, { strike, blind, relists }) {
  const { proxy, leasewatch, web, freshList } = kit;
  const history = () =>
    leasewatch.api(`/locks/${web.namespace}/web/history?from=2000-01-01T00:00:00Z`);
  const lists = () => proxy.calls.filter(({ verb }) => verb === 'list').length;
  // A blind period reaches back to the last event, and would be joined to one that it touched.
  const lastEnd = Date.parse((await history()).blind.at(-1)?.end) || 0;
  const renewedAt = async () => Date.parse((await leasewatch.lock(web)).silentSince);
  await expect.poll(renewedAt, { intervals: [100] }).toBeGreaterThan(lastEnd);
  const before = { blind: (await history()).blind.length, lists: lists() };

  await strike(kit);

  const inWords = (name, holder, renewed) => `${name} ${holder} ${renewed?.slice(0, 23) ?? ''}`;
  await expect(async () => {
    const [{ items }, fresh] = await Promise.all([leasewatch.api('/locks'), freshList()]);
    expect(items.map(({ name, holder, renewTime }) => inWords(name, holder, renewTime))).toEqual(
      fresh.map(({ metadata, spec }) =>
        inWords(metadata.name, spec.holderIdentity, spec.renewTime),
      ),
    );
    expect(items.at(-1)).toMatchObject({ name: 'web', status: 'renewing', confirmed: true });
  }).toPass({ timeout: 30_000, intervals: [200] });

  const { blind: all, terms, renewals } = await history();
  const periods = all.slice(before.blind);
  // On a busy machine leasewatch may really be paused at any time.
  if (blind)
    expect(periods).toContainEqual(expect.objectContaining({ ...blind, end: expect.any(String) }));
  else expect(periods.filter(({ reason }) => reason !== 'paused')).toEqual([]);
  if (relists !== undefined) expect(lists() > before.lists).toBe(relists);

  expect((await leasewatch.findings()).filter(({ kind }) => kind !== 'blind')).toEqual([]);
  expect(terms).toMatchObject([{ ending: null }]);
  expect(renewals.filter(({ gapMs, writeDelayMs }) => gapMs > 4000 || writeDelayMs > 4000)).toEqual(
    [],
  );
}

for (const [title, faults] of [
  ['a broken stream or a stepped clock', STREAM_FAULTS],
  ['a refusal', REFUSALS],
]) {
  test(`after ${title}, our view equals a fresh list, we own up to the blind period, and nobody is accused`, async ({
    plane,
    sandbox,
    team,
  }) => {
    const proxy = await new FaultProxy(plane).start();
    try {
      const kit = await setUp({ plane, sandbox, team }, proxy);
      for (const [name, fault] of Object.entries(faults))
        await test.step(name, () => survive(kit, fault));
    } finally {
      proxy.close();
    }
  });
}
