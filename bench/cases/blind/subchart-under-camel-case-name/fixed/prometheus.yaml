server:
  retention: 30d
alertmanager:
  enabled: false
prometheus-node-exporter:
  enabled: false
