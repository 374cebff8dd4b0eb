{{- if .Values.ingress.enabled }}
{{- $host := include "leasewatch.host" . }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "leasewatch.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ include "leasewatch.basePath" . | default "/" }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "leasewatch.fullname" . }}
                port: { name: http }
{{- end }}
