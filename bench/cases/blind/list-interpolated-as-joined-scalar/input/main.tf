module "dns" {
  source   = "./modules/dns"
  for_each = { public = ["example.com", "example.org"] }

  name    = each.key
  domains = each.value
}
