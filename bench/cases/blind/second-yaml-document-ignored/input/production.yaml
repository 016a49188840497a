replicaCount: 2
priorityClassName: monitoring-critical
