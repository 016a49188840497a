import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mutatedFields, VERDICTS_FILE, validObjects, withJsonAt } from "../../scripts/kubernetes-table/mutations.ts";
import { checkObject } from "../../src/kubernetes/check-object.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { written } from "../../src/value/build.ts";
import { fromJson, walk } from "../../src/value/tree.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { summarise } from "../support/kubernetes.ts";

const check = (object) => checkObject(object, Schemas.builtIn(), { sender: "helm3" });

test("valid objects have no problems", () => {
  expect(summarise(validObjects().flatMap(check))).toEqual([]);
});

test("nothing fails that a real server accepts, and nearly all fails that it refuses", () => {
  const verdicts = JSON.parse(readFileSync(VERDICTS_FILE, "utf8"));
  const rows = [...mutatedFields()].flatMap(({ name, objects }) => {
    expect(verdicts[name], `${name}: run npm run generate:kubernetes`).toHaveLength(objects.length);
    return objects.map((object, index) => ({
      name: `${name} #${index}`,
      refused: verdicts[name][index] === "x",
      fails: check(object).some(({ outcome }) => outcome === "fails"),
    }));
  });
  const refused = rows.filter((row) => row.refused);
  expect(rows.filter((row) => row.fails && !row.refused)).toEqual([]);
  expect(refused.filter((row) => row.fails).length / refused.length).toBeGreaterThan(0.96);
});

test("an unknown in place of any value or key is no problem", () => {
  const marker = markerFor("anything");
  for (const object of validObjects()) {
    for (const { path } of walk(fromJson(object, written({ file: "", start: 0, end: 0 })))) {
      if (path.length === 0) continue;
      expect(summarise(check(withJsonAt(object, path, marker))), path.join(".")).toEqual([]);
      if (path.length === 1 || typeof path.at(-1) === "number") continue;
      const renamed = withJsonAt(withJsonAt(object, path, undefined), [...path.slice(0, -1), marker], "x");
      expect(summarise(check(renamed)), path.join(".")).toEqual([]);
    }
  }
});
