variable "build" {
  description = "Nightly build to run"
}

resource "helm_release" "events" {
  name       = "events"
  namespace  = "platform"
  repository = "https://charts.deliveryhero.io"
  chart      = "k8s-event-logger"
  version    = "1.1.8"


  values = [yamlencode({
    image = {
      repository = "registry.example.com/event-logger"
      tag        = var.build
    }
  })]
}
