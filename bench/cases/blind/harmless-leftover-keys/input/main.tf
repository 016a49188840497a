resource "helm_release" "node_exporter" {
  name       = "node-exporter"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus-node-exporter"
  version    = "4.56.1"


  values = [<<-YAML
    installCRDs: false
    rbac:
      create: true
      pspEnabled: false
    prometheus:
      monitor:
        enabled: false
        interval: 30s
        additionalLabels:
          scrape: true
  YAML
  ]
}
