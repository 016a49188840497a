resource "helm_release" "this" {
  name       = "events"
  namespace  = "platform"
  repository = "https://charts.deliveryhero.io"
  chart      = "k8s-event-logger"
  version    = "1.1.8"


  values = [yamlencode({ tolerations = var.tolerations })]
}
