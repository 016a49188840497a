module "shop" {
  source = "./modules/service"

  name = "shop"
  settings = [
    {
      name  = "podLabels.monitored"
      value = "true"
    },
  ]
}
