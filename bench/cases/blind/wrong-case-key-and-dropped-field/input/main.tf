locals {
  kured = {
    configuration = {
      startTime = "2am"
      endTime   = "5am"
      timezone  = "Asia/Tokyo"
    }
    resources = {
      requests = { memory = "32Mi" }
      limit    = { memory = "64Mi" }
    }
  }
}

resource "helm_release" "kured" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  values = [yamlencode(local.kured)]
}
