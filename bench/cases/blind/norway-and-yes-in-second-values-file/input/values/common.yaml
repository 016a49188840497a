replicas: 2
metrics:
  enabled: yes
nodeSelector:
  kubernetes.io/os: linux
