resource "helm_release" "reloader" {
  name       = "reloader"
  namespace  = "platform"
  repository = "https://stakater.github.io/stakater-charts"
  chart      = "reloader"
  version    = "1.0.69"

  set {
    name  = "reloader.deployment.image.name"
    value = "mirror.example.com/stakater/reloader"
  }
}
