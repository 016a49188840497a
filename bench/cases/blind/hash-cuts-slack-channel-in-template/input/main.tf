variable "notify" {
  type = object({
    channel  = string
    username = optional(string, "kured")
  })
}

resource "helm_release" "kured" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  values = [templatefile("${path.module}/values/kured.yaml.tftpl", { notify = var.notify })]
}
