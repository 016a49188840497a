resource "helm_release" "reloader" {
  name       = "reloader"
  namespace  = "platform"
  repository = "https://stakater.github.io/stakater-charts"
  chart      = "reloader"
  version    = "2.2.16"

  set {
    name  = "reloader.deployment.image.name"
    value = "mirror.example.com/stakater/reloader"
  }
}
