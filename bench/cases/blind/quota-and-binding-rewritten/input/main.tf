module "tenant" {
  source = "./modules/tenant"

  name   = "search"
  memory = "8192Mi"
}
