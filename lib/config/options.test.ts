import { expect, test } from 'vitest';
import { resolveOptions } from './options';

test('by default it listens on loopback and watches everything', () => {
  expect(resolveOptions({}, {})).toMatchObject({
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
  [{ basePath: '/' }, {}, { basePath: '' }],
])('%j and %j give %j', (flags, env, expected) => {
  expect(resolveOptions(flags, env)).toMatchObject(expected);
});

test.each([
  [{ port: '70000' }, {}, '--port must be a whole number from 0 to 65535, but is "70000".'],
  [{ namespace: ['Prod'] }, {}, "--namespace must be a namespace's name"],
  [{ namespace: [''] }, {}, '--namespace must not be empty'],
  [{ basePath: '/a"b' }, {}, '--base-path must be a path'],
  [{ basePath: '/a/../b' }, {}, '--base-path must be a path'],
  [{ basePath: '/$&' }, {}, '--base-path must be a path'],
  [{}, { LEASEWATCH_DEMO: 'maybe' }, 'LEASEWATCH_DEMO must be true or false'],
  [{ demo: true, context: 'prod' }, {}, 'takes no --kubeconfig or --context'],
])('%j and %j are refused', (flags, env, message) => {
  expect(() => resolveOptions(flags, env)).toThrow(message);
});
