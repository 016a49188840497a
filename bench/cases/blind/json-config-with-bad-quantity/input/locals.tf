locals {
  chart         = "metrics-server"
  chart_version = "3.13.1"
}
