locals {
  pod_security = {
    fsGroup             = 2000
    fsGroupChangePolicy = "OnRootMismatch"
    runAsNonRoot        = true
  }
}

resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  values = [jsonencode({ podSecurityContext = local.pod_security })]
}
