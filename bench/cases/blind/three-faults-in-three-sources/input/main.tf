resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  values = [
    file("${path.module}/labels.yaml"),
    <<-YAML
      readinessProbe:
        initialDelaySeconds: "45"
    YAML
  ]

  set = [
    { name = "nodeSelector.kubernetes.io/arch", value = "arm64" },
  ]
}
