// What the name of a file says to Terraform and OpenTofu.

/** A part of a module, in either syntax. */
export function isCodeFile(path: string): boolean {
  return /\.(tf|tofu)(\.json)?$/.test(path);
}

export function isVarFile(path: string): boolean {
  return /\.tfvars(\.json)?$/.test(path);
}

/** Terragrunt's files and the lock file too. */
export function isHclFile(path: string): boolean {
  return /\.(tf|tofu|tfvars|hcl)$/.test(path);
}

export function isJsonFile(path: string): boolean {
  return /\.(tf|tofu|tfvars)\.json$/.test(path);
}
