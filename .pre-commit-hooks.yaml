# A values file or a module can reach any release, so the hooks check the whole repository, not the files passed.
- id: helmproof
  name: helmproof
  description: Checks Terraform's Helm releases and Kubernetes manifests.
  entry: helmproof check
  language: node
  files: &files \.(tf|tofu|tfvars|hcl|json|ya?ml|tftpl|tpl|tmpl|tgz)$
  pass_filenames: false

- id: helmproof-fix
  name: helmproof --fix
  description: Checks Terraform's Helm releases and Kubernetes manifests, and writes the verified fixes.
  entry: helmproof check --fix
  language: node
  files: *files
  pass_filenames: false
