apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}
spec:
  podSelector: {}
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              {{- range $label, $values := .Values.trustedNamespaces }}
              - key: {{ $label | quote }}
                operator: In
                values: {{- toYaml $values | nindent 18 }}
              {{- end }}
