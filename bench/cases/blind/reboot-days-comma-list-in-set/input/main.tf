variable "reboot_days" {
  type    = list(string)
  default = ["mo", "tu", "we"]
}

resource "helm_release" "kured" {
  name       = "kured"
  namespace  = "platform"
  repository = "https://kubereboot.github.io/charts"
  chart      = "kured"
  version    = "5.11.0"


  set = [
    { name = "configuration.timeZone", value = "Europe/Berlin" },
    { name = "configuration.rebootDays", value = join(",", var.reboot_days) },
  ]
}
