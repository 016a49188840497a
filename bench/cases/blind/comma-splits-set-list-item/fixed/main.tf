resource "helm_release" "metrics" {
  name       = "metrics"
  namespace  = "platform"
  repository = "https://kubernetes-sigs.github.io/metrics-server"
  chart      = "metrics-server"
  version    = "3.13.1"


  set_list {
    name = "args"
    value = [
      "--kubelet-insecure-tls",
      "--kubelet-preferred-address-types=InternalIP\\,Hostname",
    ]
  }
}
