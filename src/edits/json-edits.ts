import { toJson } from "../value/tree.ts";
import type { SetEntry, Value } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { contains } from "../workspace/span.ts";
import { insert } from "./candidate.ts";
import { escapeFor } from "./hcl-text.ts";
import { stepsOf } from "./journey.ts";
import { isJsonFile } from "./source-files.ts";

/** Writes another value in place of one that a JSON file spells out. Strings are templates there, but not in tfvars. */
export function respellJson(value: Value, to: Value): Edit[] | undefined {
  const first = stepsOf(value).at(-1);
  const isTyped = value.kind !== "string" || value.pieces.every(({ kind }) => kind === "written");
  if (first?.step !== "written" || !isJsonFile(first.span.file) || !isTyped) return undefined;
  const syntax = first.span.file.endsWith(".tfvars.json") ? "plain" : "template";
  return [{ span: first.span, text: escapeFor(syntax, JSON.stringify(toJson(to))) }];
}

export function setJsonType({ span, value, type }: SetEntry, to: string): Edit[] | undefined {
  if (!isJsonFile(span.file)) return undefined;
  if (type) return [{ span: type.origin.span, text: `"${to}"` }];
  const field = stepsOf(value).find((step) => contains(span, step.span))?.span;
  return field && [insert(span.file, field.end, `, "type": "${to}"`)];
}
