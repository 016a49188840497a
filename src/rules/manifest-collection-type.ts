import { wrapExpression } from "../edits/value-edits.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { object, tuple } from "../value/build.ts";
import type { Value } from "../value/value.ts";
import { about } from "./describe.ts";
import { replaceWith } from "./meaning.ts";
import type { Need, Rule } from "./rule.ts";

export const manifestCollectionType: Rule = {
  forNeed(node, need, scene) {
    const { value } = node;
    const cause = causeOf(need, value);
    if (!cause) return [];
    const advice = say`Rebuild it with a ${code("for")} expression, which gives ${"items" in value ? "a tuple" : "an object"}.`;
    const [opening, closing] =
      "items" in value ? ["[for item in ", " : item]"] : ["{ for key, value in ", " : key => value }"];
    const throughJson = say`Pass it through JSON, which leaves only tuples and objects.`;
    return [
      {
        ...about(node, scene),
        rule: "manifest-collection-type",
        cause,
        mends: replaceWith(node.path, untyped(value)),
        fixes: () => [
          ...wrapExpression(scene.files, value, opening, closing, advice).slice(0, 1),
          ...[node, node.parent, node.parent?.parent].flatMap((holder) =>
            holder
              ? wrapExpression(scene.files, holder.value, "jsondecode(jsonencode(", "))", throughJson).slice(0, 1)
              : [],
          ),
        ],
        advice,
      },
    ];
  },
};

function causeOf(need: Need, { kind }: Value): Phrase | undefined {
  if (need.code === "map-for-object")
    return say`this is a Terraform map, and the provider takes one for an object only if it has every field`;
  if (need.code === "list-for-tuple")
    return say`this is a Terraform ${kind}, and here the provider takes one only if it has exactly one element`;
  if (need.code === "typed-collection")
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
