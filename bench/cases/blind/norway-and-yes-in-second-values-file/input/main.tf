variable "environment" {
  type    = string
  default = "oslo"
}

resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  values = [for name in ["common", var.environment] : file("${path.module}/values/${name}.yaml")]
}
