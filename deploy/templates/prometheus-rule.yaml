{{- if .Values.prometheusRule.enabled }}
{{- $groups := (.Files.Get "prometheus/leasewatch.rules.yaml" | fromYaml).groups }}
{{- if .Values.prometheusRule.findings }}
{{- $groups = concat $groups (.Files.Get "prometheus/findings.rules.yaml" | fromYaml).groups }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "leasewatch.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
