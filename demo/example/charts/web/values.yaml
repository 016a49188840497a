image: registry.example/web:1.4.0
replicas: 1
podLabels: {}
nodeSelector: {}
scratchVolumes: []
volumeMounts: []
