# The manifest from which `npm run setup` registers the App. GitHub reads it only then.
name: helmproof
description: Reviews Terraform changes to Helm releases and Kubernetes manifests, and suggests fixes it has checked.
# GitHub insists on a homepage. Put your own here.
url: https://github.com
public: false

default_permissions:
  metadata: read
  contents: read
  pull_requests: write
  checks: write
  merge_queues: read

default_events:
  - pull_request
  - check_run
  - check_suite
  - merge_group
