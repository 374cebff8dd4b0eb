// Lock names and timings are the real projects' defaults.

import type { ControllerSpec } from './controller';

export const CONTROL_PLANE_HOSTS = ['cp-1', 'cp-2', 'cp-3'];

function controller(
  key: string,
  timings: ControllerSpec['timings'],
  hosts: ControllerSpec['hosts'],
  rest: Partial<ControllerSpec> = {},
): ControllerSpec {
  const [namespace = '', name = ''] = key.split('/');
  return { lock: { namespace, name }, timings, hosts, ...rest };
}

const bareHost = { suffix: '' };
const flux = (name: string) => controller(`flux-system/${name}-leader-election`, [35, 5], name);
const ebs = (name: string) =>
  controller(`kube-system/${name}`, [15, 5], 'ebs-csi-controller', bareHost);
const knative = (name: string) =>
  controller(`knative-serving/controller.${name}.00-of-01`, [60, 10], 'controller');

export const CONTROLLERS: ControllerSpec[] = [
  controller('kube-system/kube-scheduler', [15, 2], CONTROL_PLANE_HOSTS),
  controller('kube-system/kube-controller-manager', [15, 2], CONTROL_PLANE_HOSTS),
  controller('kube-system/cloud-controller-manager', [15, 2], CONTROL_PLANE_HOSTS),
  controller('kube-system/plndr-cp-lock', [15, 2], CONTROL_PLANE_HOSTS, bareHost),
  controller('kube-system/cert-manager-controller', [60, 15], 'cert-manager', {
    suffix: '-external-cert-manager-controller',
  }),
  controller(
    'kube-system/cert-manager-cainjector-leader-election',
    [60, 15],
    'cert-manager-cainjector',
  ),
  controller('kube-system/cilium-operator-resource-lock', [15, 2], 'cilium-operator', bareHost),
  controller('kube-system/karpenter-leader-election', [15, 2], 'karpenter'),
  ebs('ebs-csi-aws-com'),
  ebs('external-attacher-leader-ebs-csi-aws-com'),
  ebs('external-resizer-ebs-csi-aws-com'),
  ebs('external-snapshotter-leader-ebs-csi-aws-com'),
  controller('ingress-nginx/ingress-nginx-leader', [30, 7.5], 'ingress-nginx-controller', bareHost),
  controller('istio-system/istio-leader', [30, 7.5], 'istiod', {
    ...bareHost,
    storage: ['configmap'],
  }),
  controller('istio-system/istio-gateway-deployment-default', [30, 7.5], 'istiod', bareHost),
  flux('source-controller'),
  flux('kustomize-controller'),
  flux('helm-controller'),
  flux('notification-controller'),
  controller('argo/workflow-controller', [15, 5], 'workflow-controller', bareHost),
  controller('argo/argo-rollouts-controller-lock', [15, 2], 'argo-rollouts'),
  knative('route'),
  knative('revision'),
  controller('keda/operator.keda.sh', [15, 2], 'keda-operator'),
  controller('cnpg-system/db9c8771.cnpg.io', [15, 2], 'cnpg-controller-manager'),
  controller(
    'cattle-fleet-system/fleet-controller-leader-election-shard',
    [30, 10],
    'fleet-controller',
  ),
  controller('platform/tenant-operator-lock', [137, 26], 'tenant-operator'),
  controller('platform/billing-operator', [15, 2], 'billing-operator', {
    storage: ['configmap', 'lease'],
  }),
  controller('databases/orders-db', [30, 10], ['orders-db-0', 'orders-db-1'], {
    ...bareHost,
    storage: ['patroni'],
  }),
];
