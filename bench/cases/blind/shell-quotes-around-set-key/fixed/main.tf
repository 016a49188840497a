resource "helm_release" "pushgateway" {
  name       = "pushgateway"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus-pushgateway"
  version    = "3.6.1"


  set {
    name  = "nodeSelector.kubernetes\\.io/os"
    value = "linux"
  }
}
