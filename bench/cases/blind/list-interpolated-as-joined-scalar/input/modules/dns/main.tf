variable "name" {
  type = string
}

variable "domains" {
  type = list(string)
}

resource "helm_release" "this" {
  name       = "dns-${var.name}"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/external-dns"
  chart      = "external-dns"
  version    = "1.21.1"

  skip_crds  = true

  values = [templatefile("${path.module}/values.tpl", { owner = var.name, domains = var.domains })]
}
