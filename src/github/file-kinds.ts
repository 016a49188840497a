const TERRAFORM = /\.(tf|tofu|tfvars)(\.json)?$|(^|\/)\.terraform\.lock\.hcl$/;
const DATA = /\.(ya?ml|json|tpl|tftpl|tmpl|template|gotmpl|j2|txt|tgz|lock)$|(^|\/)\.helmignore$/i;
const FOR_PEOPLE =
  /\.(md|rst|adoc|png|jpe?g|gif|svg|pdf)$|(^|\/)(LICEN[CS]E|CODEOWNERS|\.gitignore)$|^\.github\/workflows\//i;

export function isTerraform(path: string): boolean {
  return TERRAFORM.test(path);
}

/** Of a kind that values, manifests and charts are made from. */
export function couldBeInput(path: string): boolean {
  return (isTerraform(path) || DATA.test(path)) && !isNeverDeployed(path);
}

export function isNeverDeployed(path: string): boolean {
  return FOR_PEOPLE.test(path);
}
