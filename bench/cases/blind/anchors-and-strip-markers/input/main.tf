resource "terraform_data" "pool" {
  input = "monitoring"
}

resource "helm_release" "pushgateway" {
  name       = "pushgateway"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus-pushgateway"
  version    = "3.6.1"


  values = [templatefile("${path.module}/values.yaml.tftpl", {
    pool  = terraform_data.pool.output
    zones = ["eu-west-1a", "eu-west-1b"]
    note  = "Owner: platform\nRunbook: see #monitoring"
    hosts = "*.example.com"
  })]
}
