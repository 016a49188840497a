resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  values = [file("${path.module}/defaults.yaml")]

  set = [{ name = "podAnnotations.prometheus\\.io/port", value = 10250, type = "string" }]
}
