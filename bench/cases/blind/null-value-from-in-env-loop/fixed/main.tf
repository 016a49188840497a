variable "env" {
  type = map(object({ value = optional(string), secret = optional(string) }))
  default = {
    LOG_LEVEL = { value = "info" }
    TOKEN     = { secret = "api-token" }
  }
}

resource "kubernetes_manifest" "api" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "api", namespace = "apps" }
    spec = {
      selector = { matchLabels = { app = "api" } }
      template = {
        metadata = { labels = { app = "api" } }
        spec = {
          containers = [{
            name  = "api"
            image = "registry.example.com/api:1.8.0"
            env = [for name, item in var.env : { for key, value in {
              name      = name
              value     = item.value
              valueFrom = item.secret == null ? null : { secretKeyRef = { name = item.secret, key = "token" } }
            } : key => value if value != null }]
          }]
        }
      }
    }
  }
}
