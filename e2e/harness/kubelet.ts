// Runs a Deployment's Pod as plain processes, with the arguments, variables and files that the API
// server holds for it. Volumes move into the sandbox, and ports to free ones on loopback.

import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../scripts/test-programs.js';
import { runLeasewatch } from './leasewatch';
import { freePort } from './processes';

async function secretData(plane, namespace, name) {
  const { data } = await plane.get('Secret', namespace, name);
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
}

async function filesOf(plane, namespace, { configMap, secret }) {
  if (configMap) return (await plane.get('ConfigMap', namespace, configMap.name)).data;
  return secret ? secretData(plane, namespace, secret.secretName) : {};
}

async function tokenOf(plane, { metadata: { namespace, name }, spec }) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}/token`;
  const request = { spec: { boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name } } };
  return JSON.parse((await plane.call('POST', path, request)).answer).status.token;
}

/** `fixedPorts` gives the ports, by name, that the test had to know beforehand. */
export async function schedule(plane, sandbox, namespace, fixedPorts = {}) {
  const { template } = (await plane.get('Deployment', namespace, 'leasewatch')).spec;
  const metadata = { ...template.metadata, namespace, name: `leasewatch-${randomUUID()}` };
  const pod = await plane.apply({ apiVersion: 'v1', kind: 'Pod', metadata, spec: template.spec });
  const { containers, volumes } = pod.spec;

  const folderOf = (volume) => sandbox.path(join(metadata.name, volume));
  for (const volume of volumes) {
    mkdirSync(folderOf(volume.name), { recursive: true });
    for (const [file, text] of Object.entries(await filesOf(plane, namespace, volume))) {
      writeFileSync(join(folderOf(volume.name), file), text);
    }
  }

  const ports = {};
  const moves = new Map([['0.0.0.0', '127.0.0.1']]);
  for (const { name, containerPort } of containers.flatMap((container) => container.ports)) {
    ports[name] = fixedPorts[name] ?? (await freePort());
    moves.set(String(containerPort), ports[name]);
  }

  const hasToken = volumes.some(({ projected }) => projected?.sources[0].serviceAccountToken);
  const token = hasToken ? await tokenOf(plane, pod) : null;

  async function settingsOf({ args, env, volumeMounts = [] }) {
    const move = (part) => {
      const mount = volumeMounts.find(({ mountPath }) => `${part}/`.startsWith(`${mountPath}/`));
      return mount ? part.replace(mount.mountPath, folderOf(mount.name)) : part;
    };
    const relocate = (text) =>
      text
        .replace(/0\.0\.0\.0|\b\d{4}\b/g, (word) => moves.get(word) ?? word)
        .replace(/[^:]+/g, move);

    const variables = token ? { KUBECONFIG: plane.kubeconfig({ user: { token } }) } : {};
    for (const { name, value, valueFrom } of env) {
      const secret = valueFrom?.secretKeyRef;
      variables[name] = secret
        ? (await secretData(plane, namespace, secret.name))[secret.key]
        : relocate(value);
    }
    return { args: args.map(relocate), env: variables };
  }
  const [main, sidecar] = await Promise.all(containers.map(settingsOf));

  return {
    ports,
    token,
    start: () => runLeasewatch(sandbox, main.args, main.env),
    startSidecar: () => sandbox.start(findProgram('oauth2-proxy'), sidecar.args, sidecar.env),
    /** As `kubectl exec -- leasewatch ARGS`. */
    exec: (...args) => runLeasewatch(sandbox, args, main.env),
    /** The status that each probe of each container gets. */
    probe: () =>
      Promise.all(
        containers
          .flatMap((each) => [each.startupProbe, each.readinessProbe, each.livenessProbe])
          .filter(Boolean)
          .map(({ httpGet }) => fetch(`http://127.0.0.1:${ports[httpGet.port]}${httpGet.path}`))
          .map(async (answer) => (await answer.catch(() => null))?.status),
      ),
  };
}
