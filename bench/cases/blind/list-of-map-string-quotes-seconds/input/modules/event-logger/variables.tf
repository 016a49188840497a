variable "tolerations" {
  type    = list(map(string))
  default = []
}
