import fc from "fast-check";
import { expect, test } from "vitest";
import { forAjv } from "../../src/helm/schema/dialect.ts";
import { engineFor } from "../../src/helm/schema/engine.ts";
import { quickCheck } from "../../src/helm/schema/quick-check.ts";

const DRAFTS = [4, 6, 7, 2019, 2020] as const;

function ajvTakes(schema, draft, values) {
  try {
    return engineFor(draft).compile(schema)(values);
  } catch {
    return false;
  }
}

test("takes values only where ajv does, and most of those", () => {
  const key = fc.constantFrom("a", "b", "ab");
  const scalar = fc.constantFrom(null, true, 0, 1, 1.5, "", "a", "ab", "🙂");
  const { schema, json } = fc.letrec((tie) => {
    const [part, type] = [tie("schema"), fc.constantFrom("null", "integer", "number", "string", "array", "object")];
    const words = {
      ...{ type: fc.oneof(type, fc.array(type)), enum: fc.array(scalar), const: scalar, required: fc.array(key) },
      ...{ minimum: fc.nat(2), maxLength: fc.nat(2), minItems: fc.nat(2), maxProperties: fc.nat(2) },
      ...{ pattern: fc.constantFrom("^a", "b$", "("), format: fc.constant("ipv4"), uniqueItems: fc.boolean() },
      ...{ $ref: fc.constantFrom("#/$defs/a", "#/$defs/b", "#"), $id: fc.constant("#/a") },
      ...{ properties: fc.dictionary(key, part), patternProperties: fc.dictionary(key, part) },
      ...{ items: part, additionalProperties: part, not: part, if: part, else: part, unheardOf: part },
      ...Object.fromEntries(["allOf", "anyOf", "oneOf"].map((word) => [word, fc.array(part, { maxLength: 2 })])),
    };
    const entry = fc.oneof(...Object.entries(words).map(([word, value]) => fc.tuple(fc.constant(word), value)));
    const [items, entries] = [fc.array(tie("json"), { maxLength: 2 }), fc.dictionary(key, tie("json"))];
    return {
      schema: fc.oneof({ maxDepth: 3 }, fc.boolean(), {
        arbitrary: fc.array(entry, { minLength: 1, maxLength: 2 }).map(Object.fromEntries),
        weight: 9,
      }),
      json: fc.oneof({ maxDepth: 2 }, scalar, items, entries),
    };
  });
  const samples = fc.sample(fc.tuple(schema, schema, json, fc.constantFrom(...DRAFTS)), { seed: 1, numRuns: 1500 });
  const verdicts = samples.map(([own, referred, a, draft]) => {
    const [root, values] = JSON.parse(JSON.stringify([{ properties: { a: own }, $defs: { a: referred } }, { a }]));
    const converted = forAjv(root, draft);
    const quick = quickCheck(converted, draft)(values);
    return { root, values, draft, quick, ajv: ajvTakes(converted, draft, values) };
  });
  expect(verdicts.filter(({ quick, ajv }) => quick && !ajv)).toEqual([]);
  expect(verdicts.filter(({ quick }) => quick).length).toBeGreaterThan(verdicts.filter(({ ajv }) => ajv).length / 2);
});

test.each(DRAFTS)("passes over no word that ajv acts on in draft %s", (draft) => {
  const { RULES } = Object(engineFor(draft));
  const passedOver = Object.keys(RULES.keywords).filter((word) => {
    const schemas = [1, "x", [1], { a: 1 }].map((malformed) => forAjv({ [word]: malformed }, draft));
    return schemas.some((schema) => quickCheck(schema, draft)({}) && !ajvTakes(schema, draft, {}));
  });
  expect(passedOver).toEqual([]);
});
