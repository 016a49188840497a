resource "kubernetes_manifest" "worker" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "worker", namespace = "apps" }
    spec = {
      selector = { matchLabels = { app = "worker" } }
      template = {
        metadata = { labels = { app = "worker" } }
        spec = {
          containers = [{
            name  = "worker"
            image = "registry.example.com/worker:1.8.0"
            securityContext = { privileged = false, allowPrivilegeEscalation = false, runAsUser = 0 }
            resources       = { requests = { cpu = "1500m", memory = "1536Mi" }, limits = { cpu = 2 } }
          }]
          automountServiceAccountToken  = false
          enableServiceLinks            = false
          terminationGracePeriodSeconds = 0
          affinity                      = null
        }
      }
    }
  }
}
