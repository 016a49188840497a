variable "node_selector" {
  type    = map(string)
  default = { "karpenter.sh/nodepool" = "system" }
}

resource "helm_release" "events" {
  name       = "events"
  namespace  = "platform"
  repository = "https://charts.deliveryhero.io"
  chart      = "k8s-event-logger"
  version    = "1.1.8"


  dynamic "set" {
    for_each = var.node_selector
    content {
      name  = "nodeSelector.${replace(set.key, ".", "\\.")}"
      value = set.value
    }
  }
}
