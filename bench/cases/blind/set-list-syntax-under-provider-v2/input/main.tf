module "kured" {
  source = "./modules/kured"

  period = "30m"
}
