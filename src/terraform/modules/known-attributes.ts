import type { Block, Body } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { passed } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { STRING } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { UnknownValue, Value } from "../../value/value.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { textOf } from "../expressions/operand.ts";
import { renderTemplate } from "../expressions/render-template.ts";
import type { Resolved, Scope } from "../expressions/scope.ts";
import { convert } from "../types/convert.ts";
import { record } from "./repetition.ts";

/** Evaluates a part of one instance, once, in that instance's scope. */
type Once = (part: string, compute: (scope: Scope) => Value) => Value;

/** `whole` is the instance as an unknown, for the attributes that only apply can tell. */
type AttributeReader = (keys: readonly Value[], whole: UnknownValue, once: Once) => Resolved;

/** A resource's attributes are unknown, but for these few, which follow from its configuration alone. */
export function attributeReader(block: Block, keys: readonly Value[]): AttributeReader | undefined {
  const [type = ""] = block.labels;
  if (block.type === "data") return type === "template_file" ? templateFile(block) : undefined;
  const last = keys.at(-1);
  const name = last && scalarText(last);
  if (block.type !== "resource" || (name !== "name" && name !== "namespace")) return undefined;
  if (type === "helm_release") return configured(block.body, [name]);
  const metadata = type.startsWith("kubernetes_") && block.body.blocks.find((each) => each.type === "metadata");
  return metadata ? configured(metadata.body, ["metadata", "0", name]) : undefined;
}

function configured(body: Body, path: readonly string[]): AttributeReader | undefined {
  const expression = attributeOf(body, path.at(-1) ?? "");
  if (!expression) return undefined;
  return (keys, whole, once) => {
    if (keys.map(scalarText).join(".") !== path.join(".")) return { value: whole, used: 0 };
    const value = once(path.join("."), (scope) =>
      convert(evaluate(expression, scope), STRING, { span: expression.span, by: "argument" }),
    );
    // The provider fills in a null.
    return value.kind === "null" ? { value: whole, used: 0 } : { value, used: path.length };
  };
}

function templateFile({ body, header }: Block): AttributeReader | undefined {
  const template = attributeOf(body, "template");
  const vars = attributeOf(body, "vars");
  if (!template) return undefined;
  const render = (scope: Scope): Value => {
    const variables = vars
      ? convert(evaluate(vars, scope), { kind: "map", element: STRING }, { span: vars.span, by: "argument" })
      : record({}, { step: "written", span: header });
    const text = textOf(evaluate(template, scope), template.span);
    return passed(textOf(renderTemplate(text, variables, scope), header), header);
  };
  return (keys, whole, once) => {
    const asked = keys[0] && scalarText(keys[0]);
    if (asked !== undefined && asked !== "rendered") return { value: whole, used: 0 };
    const others = ["id", "template", "vars"].map((name) => [name, unknown(`${whole.marker}.${name}`, whole.origin)]);
    return {
      value: record({ ...Object.fromEntries(others), rendered: once("rendered", render) }, whole.origin),
      used: 0,
    };
  };
}
