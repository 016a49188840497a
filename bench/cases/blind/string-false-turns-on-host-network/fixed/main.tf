variable "settings" {
  type = map(string)
  default = {
    "hostNetwork.enabled" = "false"
    "priorityClassName"   = "system-node-critical"
  }
}

resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  dynamic "set" {
    for_each = var.settings
    content {
      name  = set.key
      value = set.value
    }
  }
}
