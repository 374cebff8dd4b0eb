// Lines of controller logs and audit logs for tests. Times are seconds after T0.

import { microTime, T0 } from './objects';

export const at = (seconds) => T0 + Math.round(seconds * 1000);
export const secondsOf = (timestamp) => timestamp && (Date.parse(timestamp) - T0) / 1000;

export function klog(seconds, message, level = 'I') {
  const [, month, day, clock] = /-(\d\d)-(\d\d)T(.*)Z/.exec(microTime(at(seconds)));
  return `${level}${month}${day} ${clock}       1 leaderelection.go:257] ${message}`;
}

export const leaseUrl = (name, timeout = '5s') =>
  `https://10.96.0.1:443/apis/coordination.k8s.io/v1/namespaces/apps/leases/${name}?timeout=${timeout}`;

/** A leader whose renewal fails with this error, and that gives up at `lostAt`. */
export function losing(name, error, lostAt = 100) {
  return [
    klog(lostAt - 60, `attempting to acquire leader lease apps/${name}...`),
    klog(lostAt - 59, `successfully acquired lease apps/${name}`),
    klog(lostAt - 3, `Failed to update lock: ${error}`, 'E'),
    klog(lostAt, `failed to renew lease apps/${name}: timed out waiting for the condition`),
    klog(lostAt, 'stopped leading', 'F'),
  ];
}

/** At the Metadata level. `what` is `verb resource name`, and `seconds` is when it was sent. */
export function auditEvent(seconds, pod, what, more = {}) {
  const { account = 'web', namespace = 'apps', code = 200, latency = 0.004, ...rest } = more;
  const {
    username = `system:serviceaccount:apps:${account}`,
    query = '',
    message,
    ...fields
  } = rest;
  const [verb, path, name] = what.split(' ');
  const [resource, subresource] = path.split('/');
  const apiGroup = resource === 'leases' ? 'coordination.k8s.io' : undefined;
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: `${pod}-${seconds}-${verb}`,
    stage: 'ResponseComplete',
    requestURI: `/namespaces/${namespace}/${path}/${name}${query}`,
    verb,
    user: { username, extra: pod ? { 'authentication.kubernetes.io/pod-name': [pod] } : undefined },
    sourceIPs: ['10.0.0.7'],
    objectRef: { resource, subresource, namespace, name, apiGroup },
    responseStatus: { code, message },
    requestReceivedTimestamp: microTime(at(seconds)),
    stageTimestamp: microTime(at(seconds + latency)),
    ...fields,
  };
}

export function every(step, from, to, eventAt) {
  const count = Math.floor((to - from) / step) + 1;
  return Array.from({ length: count }, (_, index) => eventAt(from + index * step));
}

export const leads = (pod, lock, from, to, more) =>
  every(2, from, to, (seconds) => auditEvent(seconds, pod, `update leases ${lock}`, more));

export const standsBy = (pod, lock, from, to, more) =>
  every(3, from + 0.5, to, (seconds) => auditEvent(seconds, pod, `get leases ${lock}`, more));

export function auditLog(...events) {
  return events
    .flat()
    .sort((a, b) => a.stageTimestamp.localeCompare(b.stageTimestamp))
    .map((event) => `${JSON.stringify(event)}\n`)
    .join('');
}
