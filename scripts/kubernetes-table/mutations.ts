import { readFileSync } from "node:fs";
import { packageFile } from "../../src/package-root.ts";
import { written } from "../../src/value/build.ts";
import { formatPath, isJsonObject, jsonAt } from "../../src/value/path.ts";
import { fromJson, walk } from "../../src/value/tree.ts";
import type { Json, JsonObject, Path } from "../../src/value/value.ts";
import { loadYamlDocuments } from "../../src/yaml/json.ts";

export const VERDICTS_FILE = packageFile("test/fixtures/kubernetes/verdicts.json");

const TEXTS = [
  "",
  "true",
  "8080",
  "a b",
  "Ab_c",
  "1.2e+11",
  "a.b",
  "a,b",
  "a/b",
  "a-",
  "*.a.b",
  "10.0.0.01",
  "/a",
  "200%",
];

/** What takes the place of a value. Undefined takes it away. */
const REPLACEMENTS: Record<string, (Json | undefined)[]> = {
  string: [undefined, null, ...TEXTS, "x".repeat(64), 5, true],
  number: [undefined, null, 0, -1, 1, 644, 70000, 1.5, 3e9, "80", "", "50%"],
  boolean: [undefined, true, false, "true"],
  object: [undefined, null, {}, [], ""],
};

export interface MutatedField {
  readonly name: string;
  /** Copies of a valid object, each with this one field changed. */
  readonly objects: JsonObject[];
}

export function validObjects(): JsonObject[] {
  const text = readFileSync(packageFile("test/fixtures/kubernetes/valid-objects.yaml"), "utf8");
  return loadYamlDocuments(text).filter(isJsonObject);
}

export function* mutatedFields(): Generator<MutatedField> {
  for (const object of validObjects()) {
    for (const { path } of walk(fromJson(object, written({ file: "", start: 0, end: 0 })))) {
      if (path.length === 0 || path[0] === "kind" || path[0] === "apiVersion") continue;
      const [key, value] = [path.at(-1), jsonAt(object, path)];
      const replaced = (REPLACEMENTS[typeof value] ?? []).map((other) => withJsonAt(object, path, other));
      const renamed = (typeof key === "string" ? ["a b", "A.b/c"] : []).map((other) =>
        withJsonAt(withJsonAt(object, path, undefined), [...path.slice(0, -1), other], value),
      );
      const name = `${object.kind} ${jsonAt(object, ["metadata", "name"])} ${formatPath(path)}`;
      yield { name, objects: [...replaced, ...renamed].filter(isJsonObject) };
    }
  }
}

export function withJsonAt(json: Json | undefined, [step, ...rest]: Path, value: Json | undefined): Json | undefined {
  if (step === undefined) return value;
  const inner = withJsonAt(jsonAt(json, [step]), rest, value);
  if (Array.isArray(json)) return json.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner]));
  const { [step]: _, ...others } = isJsonObject(json) ? json : {};
  return inner === undefined ? others : { ...others, [step]: inner };
}
