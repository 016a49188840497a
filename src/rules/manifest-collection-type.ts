import { wrapExpression } from "../edits/value-edits.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { object, tuple } from "../value/build.ts";
import type { Value } from "../value/value.ts";
import type { Rule } from "./rule.ts";
import { about } from "./support/describe.ts";

export const manifestCollectionType: Rule = {
  forMismatch(node, expected, context) {
    const { value } = node;
    const cause = causeOf(expected, value);
    if (!cause) return [];
    const advice = say`Rebuild it with a ${code("for")} expression, which gives ${"items" in value ? "a tuple" : "an object"}.`;
    const [opening, closing] =
      "items" in value ? ["[for item in ", " : item]"] : ["{ for key, value in ", " : key => value }"];
    const throughJson = say`Pass it through JSON, which leaves only tuples and objects.`;
    return [
      {
        ...about(node, context),
        rule: "manifest-collection-type",
        cause,
        patches: replaceWith(node.path, untyped(value)),
        fixes: () => [
          ...wrapExpression(context.files, value, opening, closing, advice).slice(0, 1),
          ...[node, node.parent, node.parent?.parent].flatMap((holder) =>
            holder
              ? wrapExpression(context.files, holder.value, "jsondecode(jsonencode(", "))", throughJson).slice(0, 1)
              : [],
          ),
        ],
        advice,
      },
    ];
  },
};

function causeOf(expected: Expected, { kind }: Value): Phrase | undefined {
  if (expected.code === "map-for-object")
    return say`this is a Terraform map, and the provider takes one for an object only if it has every field`;
  if (expected.code === "list-for-tuple")
    return say`this is a Terraform ${kind}, and here the provider takes one only if it has exactly one element`;
  if (expected.code === "typed-collection")
    return say`this Terraform ${kind} comes back from the cluster with another type than was planned`;
  return undefined;
}

function untyped(value: Value): Value {
  if ("items" in value) return tuple(value.items.map(untyped), value.origin);
  if (!("entries" in value)) return value;
  return object(
    [...value.entries.values()].map((entry) => ({ ...entry, value: untyped(entry.value) })),
    value.origin,
  );
}
