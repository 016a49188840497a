locals {
  documents = [for text in split("\n---\n", file("${path.module}/backup.yaml")) : yamldecode(text)]
}

resource "kubernetes_manifest" "backup" {
  for_each = { for document in local.documents : document.kind => document }

  manifest = each.value
}
