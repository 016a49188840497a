import { checkObject } from "../../kubernetes/check-object.ts";
import { checkManifest, DEFAULT_COMPUTED_FIELDS } from "../../kubernetes/manifest/check.ts";
import { doesHarm, type Problem } from "../../kubernetes/problem.ts";
import type { Schemas } from "../../kubernetes/schemas.ts";
import type { Patch } from "../../rules/rule.ts";
import { isJsonObject } from "../../value/path.ts";
import { toJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { knownText, type Target } from "../context.ts";

/** What goes wrong when a manifest is applied. `mends` holds the fields that are to count as computed. */
export type Judge = (manifest: Value, mends: readonly Patch[]) => Problem[];

export function judgeFor({ resource, previous }: Target, schemas: Schemas): Judge {
  if (resource.type === "kubectl_manifest") {
    return (manifest) => {
      const object = toJson(manifest);
      return isJsonObject(object) ? checkObject(object, schemas, { sender: "kubectl" }).filter(doesHarm) : [];
    };
  }
  const listed = resource.arguments.get("computed_fields")?.value;
  const own = listed && "items" in listed ? listed.items.flatMap((item) => knownText(item) ?? []) : undefined;
  return (manifest, mends) => {
    const added = mends.flatMap((mend) => (mend.kind === "computed-field" ? mend.field : []));
    const kept = (own ?? DEFAULT_COMPUTED_FIELDS).filter(
      (field) => !added.some((whole) => field.startsWith(`${whole}[`)),
    );
    const computedFields = [...kept, ...added];
    const { problems } = checkManifest(manifest, schemas, { computedFields, previous });
    const mayBeExempt = ({ code }: Problem): boolean =>
      listed?.kind === "unknown" && /^(rewritten|zero-dropped|write-only)$/.test(code);
    return problems.filter((problem) => !mayBeExempt(problem));
  };
}
