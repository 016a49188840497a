resource "helm_release" "termination" {
  name       = "termination"
  namespace  = "platform"
  repository = "https://aws.github.io/eks-charts"
  chart      = "aws-node-termination-handler"
  version    = "0.21.0"


  set = [
    { name = "enableSqsTerminationDraining", value = "true" },
    { name = "queueURL", value = "https://sqs.eu-west-1.amazonaws.com/123456789012/nth" },
    { name = "replicas", value = "2" },
    { name = "extraEnv[0].name", value = "AWS_USE_FIPS_ENDPOINT" },
    { name = "extraEnv[0].value", value = "false" },
    { name = "extraEnv[1].name", value = "AWS_MAX_ATTEMPTS" },
    { name = "extraEnv[1].value", value = "5" },
  ]
}
