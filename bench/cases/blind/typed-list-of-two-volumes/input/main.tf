variable "volumes" {
  type = list(object({ name = string, emptyDir = object({}) }))
  default = [
    { name = "tmp", emptyDir = {} },
    { name = "cache", emptyDir = {} },
  ]
}

resource "kubernetes_manifest" "render" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "render", namespace = "apps" }
    spec = {
      selector = { matchLabels = { app = "render" } }
      template = {
        metadata = { labels = { app = "render" } }
        spec = {
          containers = [{
            name  = "render"
            image = "registry.example.com/render:1.8.0"
          }]
          volumes = var.volumes
        }
      }
    }
  }
}
