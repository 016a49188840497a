variable "use_certificates" {
  type    = bool
  default = true
}

resource "helm_release" "payments" {
  name  = "payments"
  chart = "${path.module}/charts/web"

  values = [yamlencode({
    scratchVolumes = ["certificates", "uploads"]
    volumeMounts = var.use_certificates ? [
      { name = "certificates", mountPath = "/etc/tls", readOnly = true },
      { name = "uploads", mountPath = "/uploads" },
    ] : []
  })]
}
