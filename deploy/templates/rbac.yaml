{{- if and .Values.rbac.create (not .Values.kubeconfigs.secrets) }}
{{- $namespaced := include "leasewatch.namespacedRules" . }}
{{- $clusterWide := include "leasewatch.clusterRules" . }}
{{- range .Values.namespaces }}
{{ include "leasewatch.grant" (dict "root" $ "kind" "Role" "namespace" . "rules" $namespaced) }}
{{- else }}
{{- $clusterWide = print $namespaced $clusterWide }}
{{- end }}
{{- if $clusterWide }}
{{ include "leasewatch.grant" (dict "root" . "kind" "ClusterRole" "rules" $clusterWide) }}
{{- end }}
{{- end }}
