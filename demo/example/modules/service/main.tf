variable "name" {
  type = string
}

variable "settings" {
  type    = any
  default = []
}

module "release" {
  source = "../release"

  name  = var.name
  chart = "${path.root}/charts/web"
  set   = concat([{ name = "replicas", value = "2" }], var.settings)
}
