const TERRAFORM = /\.(tf|tofu|tfvars)(\.json)?$|(^|\/)(\.terraform\.lock\.hcl|terragrunt\.[^/]+)$/;
const DATA = /\.(ya?ml|json|tpl|tftpl|tmpl|template|gotmpl|j2|txt|tgz|lock|hcl)$|(^|\/)\.helmignore$/i;

/** Terraform and Terragrunt find their own files by name. Without one of them, no other file is read. */
export function isTerraform(path: string): boolean {
  return TERRAFORM.test(path);
}

/** A guess, for reading ahead and for placing a comment. The analysis may read a file of any name. */
export function isLikelyInput(path: string): boolean {
  return isTerraform(path) || DATA.test(path);
}
