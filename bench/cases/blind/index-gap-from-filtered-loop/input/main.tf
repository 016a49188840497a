locals {
  taints = [
    { key = "system", enabled = true },
    { key = "gpu", enabled = false },
    { key = "spot", enabled = true },
  ]
}

resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  dynamic "set" {
    for_each = { for i, taint in local.taints : i => taint.key if taint.enabled }
    content {
      name  = "tolerations[${set.key}].key"
      value = set.value
    }
  }
}
