import { offer } from "../../../edits/candidate.ts";
import { callWith } from "../../../edits/value-edits.ts";
import { code, say } from "../../../report/phrase.ts";
import { object, tuple } from "../../../value/build.ts";
import { isEmpty, type Shape, shapeOf } from "../../../value/shape.ts";
import type { TreeNode } from "../../../value/tree.ts";
import type { StringValue } from "../../../value/value.ts";
import { readYaml } from "../../../yaml/read.ts";
import type { RuleContext } from "../../rule.ts";
import { patchedFrom } from "../meaning.ts";
import type { Reshaping } from "./model.ts";
import { toList } from "./to-list.ts";
import { toMap } from "./to-map.ts";
import { toText } from "./to-text.ts";

/** What the author may have meant, if the value must have this shape. */
export function reshapings(node: TreeNode, shape: Shape, context: RuleContext): Reshaping[] {
  const { value } = node;
  const origin = patchedFrom(value);
  if (shapeOf(value) === shape || value.kind === "unknown") return [];
  if (isEmpty(value)) {
    const empty = shape === "list" ? tuple([], origin) : shape === "map" ? object([], origin) : undefined;
    return empty ? [{ value: empty, remedy: say`Write ${code(shape === "list" ? "[]" : "{}")}.` }] : [];
  }
  if (value.kind === "string" && (shape === "list" || shape === "map")) {
    const decoded = decode(value, shape, context);
    if (decoded) return [decoded];
  }
  return (shape === "list" ? toList : shape === "map" ? toMap : toText)(node, context);
}

function decode(text: StringValue, shape: Shape, { files }: RuleContext): Reshaping | undefined {
  const read = readYaml(text, "helm");
  if (!read.ok || shapeOf(read.value) !== shape) return undefined;
  const remedy = say`Give the ${shape} itself, not its text.`;
  const call = files.expressionAt(text.origin.span)?.expression;
  const encoded = call?.kind === "call" && /^(json|yaml)encode$/.test(call.name) ? call.arguments[0] : undefined;
  const unwrapped = encoded && [{ span: text.origin.span, text: files.slice(encoded.span) }];
  return {
    value: read.value,
    remedy,
    fixes: () => [...offer(remedy, unwrapped), ...callWith(files, text, "yamldecode")],
  };
}
