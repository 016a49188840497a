variable "alertmanager_replicas" {
  type    = string
  default = "2"
}

resource "helm_release" "prometheus" {
  name       = "prometheus"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus"
  version    = "25.8.2"


  values = [yamlencode({
    server = { retention = "15d" }
    alertmanager = {
      replicaCount = tonumber(var.alertmanager_replicas)
    }
  })]
}
