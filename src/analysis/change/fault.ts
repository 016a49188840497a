import { type Diagnosis, hypothesisKey } from "../../diagnose/diagnosis.ts";
import { entryOf } from "../../edits/set-entry.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import { plainText } from "../../report/phrase.ts";
import { spellingOf } from "../../resources/spelling.ts";
import type { Hypothesis } from "../../rules/rule.ts";
import { canonical, unmarked } from "../../value/canonical.ts";
import { scalarText } from "../../value/text.ts";
import { nodeAt, valueAt } from "../../value/tree.ts";
import type { Path, Value } from "../../value/value.ts";

/** Line numbers, indexes and the cluster's version, which an edit elsewhere shifts. */
const POSITION = /\bline \d+|(?<=\.(?:ya?ml|tpl|txt))(?::\d+)+|\[\d+\]|(?<=Kubernetes )v[\d.]+/g;

/**
 * Equal for two diagnoses of one resource if they are the same fault with the same value. `root` is the values or the
 * manifest as written. It holds sensitive values as they are, so it is only ever compared.
 */
export function faultOf({ hypothesis, row }: Diagnosis, root: Value | undefined, files: SourceFiles): string {
  const { rule, path, subject, patches } = hypothesis;
  const values = [subject, ...valuesUnderKey(hypothesis, root)].map((value) => entryOf(value)?.value ?? value);
  return JSON.stringify([
    path.length > 0 ? [rule, byNames(path, root)] : hypothesisKey(hypothesis).replace(/[\s⏎]/g, ""),
    values.map((value) => unmarked(spellingOf(value, files) ?? "") + canonical(value, { asText: ["number", "bool"] })),
    // With no known cause, only the refusal's own words tell one failure from the next.
    patches.length === 0 && row && plainText(row.text).replace(POSITION, ""),
  ]);
}

/** A new value under a key that is wrong is lost like the old one, which its author cannot know. */
function valuesUnderKey({ path, subject, patches }: Hypothesis, root: Value | undefined): Value[] {
  const node = root && patches.length > 0 ? nodeAt(root, path) : undefined;
  return [
    ...(node?.key && node.key.value === scalarText(subject) ? [node.value] : []),
    ...patches.flatMap((patch) => (patch.kind === "entry" && patch.entry.name === subject ? patch.entry.value : [])),
  ];
}

/** An item of a list goes by its name, if it has one, and never by its index. */
function byNames(path: Path, root: Value | undefined): unknown[] {
  return path.map((step, at) => {
    if (typeof step === "string") return unmarked(step);
    const item = root && valueAt(root, path.slice(0, at + 1));
    const name = item && (valueAt(item, ["name"]) ?? valueAt(item, ["key"]));
    return [name && canonical(name)];
  });
}
