variable "resources" {
  type = map(map(string))
  default = {
    limits   = { memory = "256Mi" }
    requests = { cpu = "50m", memory = "128Mi" }
  }
}

resource "helm_release" "pushgateway" {
  name       = "pushgateway"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus-pushgateway"
  version    = "3.6.1"


  values = [templatefile("${path.module}/pushgateway.yaml.tftpl", {
    node_selector = { pool = "monitoring", tier = "stable" }
    resources     = var.resources
  })]
}
