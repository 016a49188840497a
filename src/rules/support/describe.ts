import { hclLiteral } from "../../edits/hcl-text.ts";
import { placeOf } from "../../edits/journey.ts";
import { entryOf, entryPlace, givenValue } from "../../edits/set-entry.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { excerpt } from "../../value/excerpt.ts";
import { holdsSensitive, mapLeaves, type TreeNode } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import type { RuleContext } from "../rule.ts";

const HIDDEN: Phrase = ["a sensitive value"];

/** Text that was cut from a value, unless that value is sensitive. */
export function showText(text: string, source: Value): Phrase {
  return holdsSensitive(source) ? HIDDEN : text === "" ? ["nothing"] : excerpt(text);
}

export function show(value: Value): Phrase {
  const spelt = mapLeaves(value, (leaf) =>
    leaf.kind === "unknown" ? { ...leaf, kind: "string", value: leaf.marker, pieces: [] } : leaf,
  );
  return showText(hclLiteral(spelt), value);
}

const NOUNS: Record<Value["kind"], string> = {
  null: "null",
  bool: "a boolean",
  number: "a number",
  string: "a string",
  tuple: "a list",
  list: "a list",
  set: "a list",
  object: "a map",
  map: "a map",
  unknown: "a value that is known after apply",
};

export function noun(value: Value): string {
  return NOUNS[value.kind];
}

export function showTyped(value: Value): Phrase {
  return value.kind === "null" ? show(value) : say`${show(value)} (${noun(value)})`;
}

/** Where a comment about a value belongs. A collection is named by its key, so that the comment stays tight. */
function nodePlace(node: TreeNode, context: Pick<RuleContext, "files">): Span {
  const entry = entryOf(node.value);
  if (entry) return entryPlace(context.files, entry, "value");
  const isCollection = "items" in node.value || "entries" in node.value;
  const span = placeOf(isCollection && node.key ? node.key : node.value);
  // What a fetched module wrote itself is named at the nearest thing that the caller wrote.
  return isRemote(span.file) && node.parent ? nodePlace(node.parent, context) : span;
}

export function keyPlace(node: TreeNode, context: Pick<RuleContext, "files">): Span {
  const entry = node.key && entryOf(node.key);
  if (entry) return entryPlace(context.files, entry, "name");
  return node.key ? placeOf(node.key) : nodePlace(node, context);
}

/** The fields that most hypotheses of one value share. */
export function about(
  node: TreeNode,
  context: RuleContext,
): { span: Span; path: TreeNode["path"]; subject: Value; wrote: Phrase } {
  const written = givenValue(node.value);
  return { span: nodePlace(node, context), path: node.path, subject: node.value, wrote: show(written) };
}
