const TERRAFORM = /\.(tf|tofu|tfvars)(\.json)?$|(^|\/)\.terraform\.lock\.hcl$/;
const DATA = /\.(ya?ml|json|tpl|tftpl|tmpl|template|gotmpl|j2|txt|tgz|lock|hcl)$|(^|\/)\.helmignore$/i;
const FOR_PEOPLE =
  /\.(md|rst|adoc|png|jpe?g|gif|svg|pdf)$|(^|\/)(LICEN[CS]E|CODEOWNERS|\.gitignore)$|^\.github\/workflows\//i;

export function isTerraform(path: string): boolean {
  return TERRAFORM.test(path);
}

/** Of a kind that the analysis reads. */
export function mayBeRead(path: string): boolean {
  return isTerraform(path) || DATA.test(path);
}

/** Values, manifests or a chart could be made from it. */
export function couldBeInput(path: string): boolean {
  return mayBeRead(path) && !isNeverDeployed(path);
}

export function isNeverDeployed(path: string): boolean {
  return FOR_PEOPLE.test(path);
}
