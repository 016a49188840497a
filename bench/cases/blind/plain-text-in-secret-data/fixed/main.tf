variable "database_url" {
  type      = string
  sensitive = true
}

resource "kubernetes_manifest" "database" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "database", namespace = "apps" }
    data = {
      user = base64encode("orders")
      url  = base64encode(var.database_url)
    }
  }
}
