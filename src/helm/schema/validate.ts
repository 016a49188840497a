import { createContext, runInContext } from "node:vm";
import type { AnySchema } from "ajv";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../limits.ts";
import { Memo, once } from "../../memo.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { type Draft, draftOf, forAjv } from "./dialect.ts";
import { problemsOf } from "./problems.ts";
import { quickCheck } from "./quick-check.ts";

/** Why a schema cannot be used, such as "is not JSON". */
type Unusable = string;
type Validator = (values: JsonObject) => Promise<SchemaProblem[] | Unusable>;

/** On a machine that is less busy, it may not. */
export const TOO_SLOW: Unusable = `takes more than ${LIMITS.schemaSeconds} seconds to check`;

const validators = new Memo<Validator | Unusable>(new LRUCache({ max: 64 }));
const context = once(() => createContext());

export async function validate(
  text: string,
  values: JsonObject,
  major: ProviderMajor,
): Promise<SchemaProblem[] | Unusable> {
  const validator = validators.get(`${major}${text}`, () => validatorOf(text, major));
  return typeof validator === "string" ? validator : validator(values);
}

function validatorOf(text: string, major: ProviderMajor): Validator | Unusable {
  let written: Json;
  try {
    written = JSON.parse(text);
  } catch {
    return "is not JSON";
  }
  const draft = draftOf(written, major);
  if (!draft) return "names a `$schema` that Helm does not know";
  const read = guarded(() => {
    const schema = forAjv(written, draft);
    return { schema, surelyFits: quickCheck(schema, draft) };
  });
  return typeof read === "string" ? read : validatorFor(read.schema, draft, read.surelyFits);
}

function validatorFor(schema: Json, draft: Draft, surelyFits: (values: JsonObject) => boolean): Validator {
  const compiled = once(async () => {
    const { engineFor } = await import("./engine.ts");
    return guarded(() => engineFor(draft).compile(schema as AnySchema));
  });
  return async (values) => {
    const fits = guarded(() => surelyFits(values));
    if (fits) return typeof fits === "string" ? fits : [];
    const check = await compiled();
    if (typeof check === "string") return check;
    return guarded(() => (check(values) ? [] : problemsOf(check.errors ?? [], schema, values)));
  };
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
