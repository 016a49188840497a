variable "name" {
  type = string
}

variable "chart" {
  type = string
}

variable "set" {
  type = any
}

resource "helm_release" "this" {
  name  = var.name
  chart = var.chart

  dynamic "set" {
    for_each = var.set

    content {
      name  = set.value.name
      value = set.value.value
    }
  }
}
