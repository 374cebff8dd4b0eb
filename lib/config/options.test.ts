import { expect, test } from 'vitest';
import { checkFlags, recordFlags, serveFlags } from './flags';
import { resolveOptions } from './options';

test('by default it listens on loopback and watches everything', () => {
  expect(resolveOptions(serveFlags, {}, {})).toMatchObject({
    host: '127.0.0.1',
    port: 3000,
    namespace: [],
    basePath: '',
    demo: false,
  });
});

test.each([
  [{ port: '1' }, { LEASEWATCH_PORT: '2' }, { port: 1 }],
  [{}, { LEASEWATCH_PORT: '' }, { port: 3000 }],
  [{}, { LEASEWATCH_CLUSTER_NAME: 'prod' }, { clusterName: 'prod' }],
  [{}, { LEASEWATCH_DEMO: 'TRUE' }, { demo: true }],
  [{}, { LEASEWATCH_DEMO: '0' }, { demo: false }],
  [{}, { LEASEWATCH_NAMESPACE: 'a, b c' }, { namespace: ['a', 'b', 'c'] }],
  [{ namespace: ['a,b', 'c'] }, {}, { namespace: ['a', 'b', 'c'] }],
  [{ basePath: 'tools/leases/' }, {}, { basePath: '/tools/leases' }],
  [{}, {}, { retention: 30 * 86_400_000 }],
  [{ retention: '1D 12h' }, {}, { retention: 129_600_000 }],
  [{ basePath: '/' }, {}, { basePath: '' }],
])('%j and %j give %j', (flags, env, expected) => {
  expect(resolveOptions(serveFlags, flags, env)).toMatchObject(expected);
});

test.each([
  [{ port: '70000' }, {}, '--port must be a whole number from 0 to 65535, but is "70000".'],
  [{ namespace: ['Prod'] }, {}, "--namespace must be a namespace's name"],
  [{ namespace: [''] }, {}, '--namespace must not be empty'],
  [{ basePath: '/a"b' }, {}, '--base-path must be a path'],
  [{ basePath: '/a/../b' }, {}, '--base-path must be a path'],
  [{ basePath: '/$&' }, {}, '--base-path must be a path'],
  [{}, { LEASEWATCH_DEMO: 'maybe' }, 'LEASEWATCH_DEMO must be true or false'],
  [{ demo: true, context: 'prod' }, {}, '--demo and --context cannot be given together'],
  [{ retention: '30' }, {}, '--retention must be a duration with its unit'],
  [{ retention: '3 months' }, {}, '--retention must be a duration with its unit'],
  [{ retention: '0s' }, {}, '--retention must be at least 1s'],
])('%j and %j are refused', (flags, env, message) => {
  expect(() => resolveOptions(serveFlags, flags, env)).toThrow(message);
});

test('check fails on severities and kinds, in any letter case, and on nothing else', () => {
  const failOn = (...words) => resolveOptions(checkFlags, { failOn: words }, {}).failOn;
  expect(failOn('Warning,blind')).toEqual(['warning', 'blind']);
  expect(() => failOn('fatal')).toThrow('--fail-on must be one of critical, warning');
});

test('record must be told where to write', () => {
  expect(() => resolveOptions(recordFlags, {}, {})).toThrow('--out must be given.');
});
