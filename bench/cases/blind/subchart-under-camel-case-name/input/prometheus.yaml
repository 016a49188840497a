server:
  retention: 30d
alertmanager:
  enabled: false
prometheus-nodeExporter:
  enabled: false
