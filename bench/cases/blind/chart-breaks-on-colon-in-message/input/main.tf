resource "helm_release" "kured" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  values = [yamlencode({
    configuration = {
      period               = "15m"
      messageTemplateDrain = "kured: draining node %s"
    }
  })]
}
