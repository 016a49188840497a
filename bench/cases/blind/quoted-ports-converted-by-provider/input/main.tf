variable "ports" {
  type = map(map(string))
  default = {
    http    = { port = "80", target = "8080" }
    metrics = { port = "9090", target = "metrics" }
  }
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = "apps", labels = { canary = false, tier = 1 } }
    spec = {
      publishNotReadyAddresses = "true"
      selector                 = tomap({ app = "web" })
      ports                    = [for name, p in var.ports : { name = name, port = p.port, targetPort = p.target, protocol = "TCP" }]
    }
  }
}
