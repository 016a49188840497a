name: helmproof
description: Reviews Terraform helm_release and kubernetes_manifest changes, and suggests fixes that it has checked.
branding:
  icon: check-circle
  color: blue

inputs:
  token:
    description: Reads the repository and posts the review. With a read-only token, findings become annotations.
    default: ${{ github.token }}
  advisory:
    description: With "true", report in annotations and the job summary alone, and never fail the job.
    default: "false"

outputs:
  conclusion:
    description: success, neutral or failure.

runs:
  using: node24
  main: bin/action.js
