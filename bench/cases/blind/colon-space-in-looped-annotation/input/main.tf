locals {
  annotations = {
    "example.com/owner"   = "platform"
    "example.com/warning" = "Managed by Terraform: do not edit"
  }
}

resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  values = [<<-EOT
    replicas: 2
    deploymentAnnotations:
    %{for key, value in local.annotations}
      ${key}: ${value}
    %{endfor}
  EOT
  ]
}
