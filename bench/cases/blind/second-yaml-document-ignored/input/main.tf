resource "helm_release" "pushgateway" {
  name       = "pushgateway"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus-pushgateway"
  version    = "3.6.1"


  values = [join("\n---\n", [
    file("${path.module}/base.yaml"),
    file("${path.module}/production.yaml"),
  ])]
}
