resource "terraform_data" "zone" {
  input = "example.com"
}

resource "helm_release" "logs" {
  name       = "logs"
  namespace  = "platform"
  repository = "https://fluent.github.io/helm-charts"
  chart      = "fluent-bit"
  version    = "0.55.0"


  values = [<<-YAML
    kind: Deployment
    testFramework:
      enabled: false
    ingress:
      enabled: true
      annotations:
        nginx.ingress.kubernetes.io/ssl-redirect: "false"
      hosts:
        - host: logs.${terraform_data.zone.output}
          port: 2020
  YAML
  ]
}
