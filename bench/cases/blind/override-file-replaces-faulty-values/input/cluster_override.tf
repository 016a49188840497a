resource "helm_release" "events" {
  values = [yamlencode({ nodeSelector = { dedicated = "events" } })]
}
