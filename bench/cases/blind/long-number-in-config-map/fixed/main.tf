locals {
  accounts = yamldecode(file("${path.module}/accounts.yaml"))
}

resource "kubernetes_manifest" "account" {
  for_each = local.accounts

  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "account-${each.key}", namespace = "apps" }
    data = {
      AWS_REGION     = each.value.region
      AWS_ACCOUNT_ID = tostring(each.value.id)
    }
  }
}
