apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      containers:
        - name: web
          image: {{ .Values.image | quote }}
          volumeMounts: {{- toYaml .Values.volumeMounts | nindent 12 }}
      volumes:
        {{- range .Values.scratchVolumes }}
        - { name: {{ . | quote }}, emptyDir: {} }
        {{- end }}
