resource "kubernetes_manifest" "base" {
  for_each = fileset("${path.module}/manifests", "*.yaml")

  manifest = yamldecode(file("${path.module}/manifests/${each.value}"))
}
