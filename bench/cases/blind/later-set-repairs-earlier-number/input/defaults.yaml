podAnnotations:
  prometheus.io/port: 4443
