variable "tolerations" {
  type    = any
  default = []
}
