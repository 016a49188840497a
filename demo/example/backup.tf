resource "kubernetes_manifest" "backup" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Backup"
    metadata   = { name = "orders", namespace = "default" }
    spec = {
      schedule = "0 3 * * *"
      keepDays = null
    }
  }
}
