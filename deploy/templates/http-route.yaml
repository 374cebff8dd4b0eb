{{- if .Values.httpRoute.enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "leasewatch.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.httpRoute.annotations }}
spec:
  parentRefs: {{ toJson .Values.httpRoute.parentRefs }}
  hostnames: [{{ include "leasewatch.host" . | quote }}]
  rules:
    - matches:
        - path:
            type: PathPrefix
            value: {{ include "leasewatch.basePath" . | default "/" }}
      # The event stream never ends, and some gateways would cut it after 15 s.
      timeouts: { request: 0s }
      backendRefs:
        - name: {{ include "leasewatch.fullname" . }}
          port: {{ .Values.service.port }}
{{- end }}
