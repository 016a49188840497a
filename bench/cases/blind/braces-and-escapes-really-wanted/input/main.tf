variable "days" {
  type    = list(string)
  default = ["sa", "su"]
}

resource "helm_release" "kured" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  set {
    name  = "configuration.rebootDays"
    value = "{${join(",", var.days)}}"
  }

  set {
    name  = "configuration.drainPodSelector"
    value = replace("app!=etcd,tier!=storage", ",", "\\,")
  }

  set {
    name  = "configuration.annotateNodes"
    value = "true"
  }

  set {
    name  = "podAnnotations.example\\.com/revision"
    value = 12
  }
}
