module "events" {
  source = "./modules/event-logger"

  tolerations = [
    { key = "system", operator = "Exists", effect = "NoSchedule" },
    { key = "node.kubernetes.io/not-ready", operator = "Exists", effect = "NoExecute", tolerationSeconds = 300 },
  ]
}
