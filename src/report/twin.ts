import { digestOf } from "../digest.ts";
import type { Finding } from "./report.ts";

/** The fingerprint of a finding whose own is taken by an earlier one. Open comments carry it, so it never changes. */
export function laterTwinOf(fingerprint: string, { file, resource }: Pick<Finding, "file" | "resource">): string {
  return digestOf([fingerprint, file, resource]).slice(0, 16);
}
