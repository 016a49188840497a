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
    description: With "true", post no comments and never fail the job. Findings are annotations, and in the job summary.
    default: "false"

outputs:
  conclusion:
    description: success, neutral or failure.

runs:
  using: node24
  main: bin/action.js
