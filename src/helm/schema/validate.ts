import { createContext, runInContext } from "node:vm";
import type { AnySchema } from "ajv";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../limits.ts";
import { Memo, once } from "../../memo.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { draftOf, forAjv } from "./dialect.ts";
import { problemsOf } from "./problems.ts";

/** Why a schema cannot be used, such as "is not JSON". */
type Unusable = string;
type Validator = (values: JsonObject) => SchemaProblem[] | Unusable;

/** On a machine that is less busy, it may not. */
export const TOO_SLOW: Unusable = `takes more than ${LIMITS.schemaSeconds} seconds to check`;

const validators = new Memo<Promise<Validator | Unusable>>(new LRUCache({ max: 64 }));
const context = once(() => createContext());

export async function validate(
  text: string,
  values: JsonObject,
  major: ProviderMajor,
): Promise<SchemaProblem[] | Unusable> {
  const validator = await validators.get(`${major}${text}`, () => validatorOf(text, major));
  return typeof validator === "string" ? validator : validator(values);
}

async function validatorOf(text: string, major: ProviderMajor): Promise<Validator | Unusable> {
  let written: Json;
  try {
    written = JSON.parse(text);
  } catch {
    return "is not JSON";
  }
  const draft = draftOf(written, major);
  if (!draft) return "names a `$schema` that Helm does not know";
  const { engineFor } = await import("./engine.ts");
  const compiled = guarded(() => {
    const schema = forAjv(written, draft);
    return { schema, check: engineFor(draft).compile(schema as AnySchema) };
  });
  if (typeof compiled === "string") return compiled;
  const { schema, check } = compiled;
  return (values) => guarded(() => (check(values) ? [] : problemsOf(check.errors ?? [], schema, values)));
}

/** References that fan out can keep a validator busy for ever, and only `vm` can stop running code. */
function guarded<T>(work: () => T): T | Unusable {
  try {
    return runInContext("work()", Object.assign(context(), { work }), { timeout: LIMITS.schemaSeconds * 1000 });
  } catch (error) {
    const { code, missingRef } = Object(error);
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TOO_SLOW;
    return missingRef
      ? "has a `$ref` to something outside itself, which is never fetched"
      : "is not a valid JSON Schema";
  } finally {
    context().work = undefined;
  }
}
