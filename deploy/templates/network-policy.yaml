{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leasewatch.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leasewatch.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- if or $policy.from (ne .Values.auth.mode "private") }}
    - ports: [{ port: {{ include "leasewatch.frontPort" . }} }]
      {{- with $policy.from }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    {{- with $policy.metricsFrom }}
    - ports: [{ port: metrics }]
      from: {{ toJson . }}
    {{- end }}
  {{- with $policy.egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
