locals {
  settings = {
    "prometheus-pushgateway.enabled"              = "false"
    "kube-state-metrics.replicas"                 = "2"
    "prometheus-node-exporter.hostNetwork"        = "false"
    "alertmanager.extraArgs.log\\.level"          = "debug"
    "kube-state-metrics.metricLabelsAllowlist[0]" = "pods=[app\\,team]"
  }
}

resource "helm_release" "prometheus" {
  name       = "prometheus"
  namespace  = "platform"
  repository = "https://prometheus-community.github.io/helm-charts"
  chart      = "prometheus"
  version    = "25.8.2"


  dynamic "set" {
    for_each = local.settings
    content {
      name  = set.key
      value = set.value
    }
  }
}
