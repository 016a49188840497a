variable "tolerations" {
  type    = any
  default = []
}

resource "kubernetes_manifest" "mailer" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "mailer", namespace = "apps" }
    spec = {
      selector = { matchLabels = { app = "mailer" } }
      template = {
        metadata = { labels = { app = "mailer" } }
        spec = {
          containers = [{
            name  = "mailer"
            image = "registry.example.com/mailer:1.8.0"
          }]
          tolerations = length(var.tolerations) > 0 ? var.tolerations : null
        }
      }
    }
  }
}
