variable "name" {
  type = string
}

variable "memory" {
  type = string
}

resource "kubernetes_manifest" "quota" {
  manifest = {
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata   = { name = "compute", namespace = var.name }
    spec = {
      hard = {
        "pods"            = 40
        "requests.memory" = var.memory
      }
    }
  }
}

resource "kubernetes_manifest" "deployer" {
  manifest = yamldecode(<<-YAML
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: deployer
      namespace: ${var.name}
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: edit
    subjects:
      - kind: ServiceAccount
        apiGroup: ""
        name: deployer
        namespace: ${var.name}
  YAML
  )
}
