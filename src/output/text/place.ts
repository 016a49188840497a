import type { ResourceResult } from "../../report/report.ts";
import { printable } from "../printable.ts";
import type { View } from "../view.ts";

export function placeName({ file, line }: { readonly file: string; readonly line: number }, view: View): string {
  return printable(`${view.display(file)}:${line}`);
}

/** An address alone is not enough: several root modules and environments can each have it. */
export function instanceName(
  { address, root, environments }: Pick<ResourceResult, "address" | "root" | "environments">,
  view: View,
): string {
  const folder = view.display(root);
  return printable(`${address}${folder === "." ? "" : ` in ${folder}`}${inEnvironments(environments)}`);
}

export function inEnvironments(environments: readonly string[]): string {
  return environments.length > 0 ? ` (${environments.join(", ")})` : "";
}
