variable "period" {
  type = string
}

resource "helm_release" "this" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  set = [
    { name = "configuration.period", value = var.period },
    { name = "configuration.startTime", value = "2am" },
  ]
}
