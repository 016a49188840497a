import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseExpression } from "../../../src/hcl/parse.ts";
import { EvaluationError } from "../../../src/terraform/error.ts";
import { callFunction } from "../../../src/terraform/functions/call.ts";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { applyConstraint, readConstraint } from "../../../src/terraform/types/constraint.ts";
import { typeOf } from "../../../src/terraform/types/type-of.ts";

// The tables hold Terraform 1.15.5's answers. scripts/record-terraform-answers.ts records all but golden.json.
const table = (name) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/terraform-answers/${name}.json`, import.meta.url), "utf8"));

const jsonOf = (value) => callFunction("jsonencode", [value], { span: value.origin.span, charge() {} }).value;

/** A type as `terraform output -json` writes it. */
function typeJson(type) {
  if (type.element) return [type.kind, typeJson(type.element)];
  if (type.elements) return ["tuple", type.elements.map(typeJson)];
  if (!type.attributes) return type.kind === "any" ? "dynamic" : type.kind;
  return ["object", Object.fromEntries([...type.attributes].map(([name, inner]) => [name, typeJson(inner)]))];
}

describe.each(["strings", "collections", "numbers", "encodings", "unification"])("%s", (name) => {
  test.each(table(name).map((row) => [row.expression, row]))("%s", (expression, { json, type, fails }) => {
    if (fails) return expect(() => jsonOf(evaluateStandalone(expression))).toThrow(EvaluationError);
    const value = evaluateStandalone(expression);
    expect({ json: jsonOf(value), type: typeJson(typeOf(value)) }).toEqual({ json, type });
  });
});

test.each(table("golden"))("$name", ({ expression, variable, json, error }) => {
  const evaluate = () => {
    if (!variable) return evaluateStandalone(expression);
    const { node } = parseExpression("type.tf", variable.type);
    const constraint = readConstraint(node, ({ span }) =>
      evaluateStandalone(variable.type.slice(span.start, span.end)),
    );
    return applyConstraint(evaluateStandalone(variable.value), constraint, node.span);
  };
  if (error) expect(evaluate).toThrow(EvaluationError);
  else expect(jsonOf(evaluate())).toBe(json);
});
