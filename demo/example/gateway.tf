resource "helm_release" "gateway" {
  name  = "gateway"
  chart = "${path.module}/charts/gateway"

  set_list {
    name  = "trustedNamespaces.kubernetes\\.io/metadata.name"
    value = ["shop", "payments"]
  }
}
