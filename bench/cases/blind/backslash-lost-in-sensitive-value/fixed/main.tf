variable "sink_password" {
  type      = string
  sensitive = true
}

resource "helm_release" "events" {
  name       = "events"
  namespace  = "platform"
  repository = "https://charts.deliveryhero.io"
  chart      = "k8s-event-logger"
  version    = "1.1.8"


  set = [{ name = "env.LOG_LEVEL", value = "info" }]

  set_sensitive = [
    { name = "env.SINK_PASSWORD", value = replace(var.sink_password, "\\", "\\\\") },
  ]
}
