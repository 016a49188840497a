resource "helm_release" "reports" {
  name  = "reports"
  chart = "${path.module}/charts/web"

  set {
    name  = "nodeSelector"
    value = jsonencode({ pool = "batch" })
  }
}
