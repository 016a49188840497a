podLabels:
  team: platform
  cost-center: 4711
