nodeSelector:
  pool: monitoring
