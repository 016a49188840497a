locals {
  metadata = { name = "auditor", namespace = "security" }
}

resource "kubernetes_manifest" "account" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = local.metadata
  }
}

resource "kubernetes_manifest" "role" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "ClusterRole"
    metadata   = { name = local.metadata.name }
    rules      = [{ apiGroups = [""], resources = ["pods"], verbs = ["get", "list"] }]
  }
}
