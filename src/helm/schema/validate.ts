import { runInNewContext } from "node:vm";
import type { AnySchema, ValidateFunction } from "ajv";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { draftOf, forAjv } from "./dialect.ts";
import { engineFor } from "./engine.ts";
import { problemsOf } from "./problems.ts";

/** Why a schema cannot be used, such as "is not JSON". */
type Unusable = string;

const compiled = new Memo<Promise<ValidateFunction | Unusable>>(new LRUCache({ max: 64 }));

export async function validate(
  text: string,
  values: JsonObject,
  major: ProviderMajor,
): Promise<SchemaProblem[] | Unusable> {
  const check = await compiled.get(`${major}${text}`, () => compile(text, major));
  if (typeof check === "string") return check;
  return guarded(() => (check(values) ? [] : problemsOf(check.errors ?? [], check.schema as Json, values)));
}

async function compile(text: string, major: ProviderMajor): Promise<ValidateFunction | Unusable> {
  let schema: Json;
  try {
    schema = JSON.parse(text);
  } catch {
    return "is not JSON";
  }
  const draft = draftOf(schema, major);
  if (!draft) return "names a `$schema` that Helm does not know";
  const converted = guarded(() => ({ schema: forAjv(schema, draft) }));
  if (typeof converted === "string") return converted;
  const engine = await engineFor(draft, JSON.stringify(converted.schema));
  return guarded(() => engine.compile(converted.schema as AnySchema));
}

/** References that fan out can keep a validator busy for ever, and only `vm` can stop running code. */
function guarded<T>(work: () => T): T | Unusable {
  try {
    return runInNewContext("work()", { work }, { timeout: LIMITS.schemaSeconds * 1000 });
  } catch (error) {
    const { code, missingRef } = Object(error);
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return `takes more than ${LIMITS.schemaSeconds} seconds to check`;
    return missingRef
      ? "has a `$ref` to something outside itself, which is never fetched"
      : "is not a valid JSON Schema";
  }
}
