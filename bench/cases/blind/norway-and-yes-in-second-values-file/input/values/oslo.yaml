# Data must stay in Norway.
nodeSelector:
  example.com/country: no

tolerations:
  - key: example.com/regulated
    operator: Equal
    value: yes
    effect: NoSchedule
