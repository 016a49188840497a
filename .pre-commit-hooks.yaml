# Terraform can read a file of any name, and pre-commit passes no deleted one. So the hooks always check the repository.
- id: helmproof
  name: helmproof
  description: Checks Terraform's Helm releases and Kubernetes manifests.
  entry: helmproof check
  language: node
  always_run: true
  pass_filenames: false

- id: helmproof-fix
  name: helmproof --fix
  description: Checks Terraform's Helm releases and Kubernetes manifests, and writes the verified fixes.
  entry: helmproof check --fix
  language: node
  always_run: true
  pass_filenames: false
