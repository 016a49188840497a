resource "helm_release" "prometheus" {
  name       = "prometheus"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus"
  version    = "25.8.2"


  values = [file("${path.module}/prometheus.yaml")]
}
