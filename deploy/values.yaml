# No image is published. Build the Dockerfile, push it, and name it here.
image:
  repository: leasewatch
  # Default: the chart's appVersion.
  tag: ''
  # Wins over the tag.
  digest: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# What pages, alerts and metrics call this cluster. Default: `default`.
clusterName: ''

# Where people reach the dashboard, such as https://ops.example.com/tools/leases. The route's host,
# the sub-path, the login's callback and the links in alerts all follow from it.
externalUrl: ''

# Watch only these, with a Role in each. Empty watches all, with a ClusterRole.
namespaces: []

rbac:
  create: true
  # With `namespaces`, also grant those of the permissions below that are cluster-scoped.
  clusterScoped: false

# Leases are always read. Each of these is optional, and everything else works without it.
permissions:
  # Locks kept in ConfigMaps, and whether their migration is safe. leasewatch asks only for
  # metadata, but Kubernetes cannot grant less than the data of every ConfigMap.
  configMaps: false
  # Locks kept in Endpoints, and whether their migration is safe.
  endpoints: true
  # Each holder's Pod, Node, restarts and last exit, and its standbys. This grants whole Pod specs,
  # with any secret that is written plainly in `env` or `args`.
  pods: true
  # Tells a controller that was uninstalled or scaled to zero from one that lost its leader.
  # This grants the Pod templates of Deployments, StatefulSets and DaemonSets.
  workloads: true
  # Changes of leader from the hour before leasewatch started.
  events: true
  # Cluster-scoped. Leaked node leases, a stall's zone, and lost Nodes told from removed ones.
  nodes: true
  # Cluster-scoped. Keeps history when the API server's address or authority changes. This grants
  # one object: the Namespace kube-system.
  clusterIdentity: true
  # Cluster-scoped. Names the admission webhooks that renewals pass through, when they stall.
  webhooks: true
  # Cluster-scoped. Finds migrated controllers that may still write their old lock. This lets the
  # account ask what anybody may do. `auth.authorize: rbac` grants it too.
  accessReviews: false
  # Cluster-scoped. Leases' share of all requests to the API server, from its /metrics.
  apiServerMetrics: false

auth:
  # private       No login. The NetworkPolicy admits nobody, so use `kubectl port-forward`.
  # oauth2-proxy  A sidecar logs people in. See `oauth2Proxy`.
  # proxy         Your own proxy does. Needs `trustedProxies` and `networkPolicy.from`.
  # none          No login, and whoever can reach it sees everything.
  mode: private
  # `rbac` shows each user only the namespaces where Kubernetes lets them list Leases.
  authorize: all
  trustedProxies: []
  # Defaults: X-Forwarded-User (X-Forwarded-Email from the sidecar) and X-Forwarded-Groups.
  userHeader: ''
  groupsHeader: ''
  # As the API server's --oidc-username-prefix and --oidc-groups-prefix.
  userPrefix: ''
  groupPrefix: ''
  # Origins whose pages may frame the dashboard.
  frameAncestors: []

oauth2Proxy:
  image: quay.io/oauth2-proxy/oauth2-proxy:v7.15.1
  issuerUrl: ''
  # A Secret with the keys client-id, client-secret and cookie-secret.
  existingSecret: ''
  # Who may log in. '*' is everybody whom the issuer knows.
  emailDomains: []
  allowedGroups: []
  extraArgs: []
  resources:
    requests: { cpu: 10m, memory: 32Mi }
    limits: { memory: 128Mi }

ingress:
  enabled: false
  className: ''
  annotations: {}
  tlsSecret: ''

httpRoute:
  enabled: false
  parentRefs: []
  annotations: {}

service:
  type: ClusterIP
  port: 80
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may reach the dashboard. Empty is everybody, except in the mode `private`.
  from: []
  # Peers that may read /metrics, which has no login and names every election.
  metricsFrom:
    - namespaceSelector: {}
      podSelector:
        matchLabels: { app.kubernetes.io/name: prometheus }
  # If given, the only traffic that may leave. Include DNS, the API server and each receiver.
  egress: []

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

prometheusRule:
  # Alerts for when leasewatch itself is down, or cannot notify or save.
  enabled: false
  # Also findings as alerts. Leave it off if leasewatch notifies Alertmanager, or both will page.
  findings: false
  labels: {}

# A ConfigMap for Grafana's sidecar to find.
grafanaDashboard:
  enabled: false
  labels: { grafana_dashboard: '1' }

# How long history is kept. Default: 30d.
retention: ''

# The volume for history in SQLite. Without it, history ends with the Pod.
persistence:
  enabled: true
  size: 5Gi
  storageClass: ''
  existingClaim: ''

# History in PostgreSQL instead: a Secret that holds its URL.
database:
  existingSecret: ''
  key: url

# More than one needs `database`.
replicas: 1

# Made only for more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# Watch other clusters instead of this one. The Pod then gets no token and no permissions here.
kubeconfigs:
  # Each is { name: SECRET, key: config }. They are merged as kubectl merges KUBECONFIG.
  secrets: []
  # Empty watches every context.
  contexts: []

# The config file. It goes into a ConfigMap, so give credentials through `env` or `envFrom`.
config: {}
extraArgs: []
env: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []

serviceAccount:
  create: true
  # Default: the release's full name.
  name: ''
  annotations: {}

# No CPU limit: a monitor that is throttled goes blind.
resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 768Mi }

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

fullnameOverride: ''
podAnnotations: {}
podLabels: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
affinity: {}
# Default, for more than one replica: spread over Nodes and zones where possible.
topologySpreadConstraints: []
