import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, it } from "vitest";
import schema from "../../schema/helmproof.schema.json" with { type: "json" };
import { CONFIG_FILE, parseConfig } from "../../src/config/load.ts";
import { RULE_NAMES } from "../../src/report/rule-names.ts";

const page = readFileSync("docs/configuration.md", "utf8");

function optionsOf({ properties }, prefix = "") {
  return Object.entries(properties).flatMap(([name, option]) => {
    if (option.properties) return optionsOf(option, `${prefix}${name}.`);
    if (option.items?.properties) return optionsOf(option.items, `${prefix}${name}[].`);
    return [[prefix + name, JSON.stringify(option.default)]];
  });
}

it("is a valid JSON Schema", () => {
  expect(new Ajv().validateSchema(schema)).toBe(true);
});

it("names every rule", () => {
  expect(schema.properties.rules.propertyNames.enum).toEqual(RULE_NAMES);
});

it("has the options and defaults that the docs list", () => {
  const rows = [...page.matchAll(/^\| `([\w.[\]]+)` \| (?:`(.*?)`)?/gm)].map(([, name, fallback]) => [name, fallback]);
  expect(rows).toEqual(optionsOf(schema));
});

it("accepts the docs' example", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(page);
  const { config, notices } = await parseConfig(example, CONFIG_FILE);
  expect(notices).toEqual([]);
  expect(config.environments).toHaveLength(2);
});
