import { randomUUID } from "node:crypto";
import { sensitiveMarker } from "../../kubernetes/secrecy.ts";
import { plainText } from "../../report/phrase.ts";
import type { KubeObject, Unchecked } from "../../resources/model.ts";
import { replaceWith } from "../../resources/patch.ts";
import { openResource } from "../../resources/registry.ts";
import { holdsPassword } from "../../resources/secrets.ts";
import { type Context, knownText, type Target } from "../../resources/target.ts";
import { uncheckedAfter } from "../../resources/unchecked.ts";
import { object, string, withSensitivity } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import type { JsonObject, Path, Value } from "../../value/value.ts";

/** A marker changes with its secret, so that the diff can say so. The salt keeps it from telling anything else. */
const SALT = randomUUID();

export type Deployed =
  | {
      readonly objects: JsonObject[];
      readonly again: () => Promise<JsonObject[] | undefined>;
      readonly reason?: undefined;
      readonly code?: undefined;
    }
  | (Unchecked & { readonly objects?: undefined });

/** The objects of a resource, made with a marker for each sensitive value, so that none can show in any encoding. */
export function deployedBy(target: Target | undefined, context: Context): Promise<Deployed> {
  return deploy(target, context).catch(uncheckedAfter);
}

async function deploy(target: Target | undefined, context: Context): Promise<Deployed> {
  if (!target || target.resource.enabled === "off") return { objects: [], again: async () => undefined };
  const subject = openResource(target, context);
  const values = subject.read();
  const { objects, again, unchecked, failures } = await subject.simulate(values ? replaceWith([], masked(values)) : []);
  if (objects) {
    const bodies = (some: readonly KubeObject[] | undefined) => some?.map(({ body }) => body);
    return {
      objects: objects.map(({ body }) => body),
      again: async () => bodies(await again?.().catch(() => undefined)),
    };
  }
  const refusal = failures.findLast((failure) => failure.refusal)?.refusal;
  return unchecked ?? { code: "render-failed", reason: `${refusal?.label} ${plainText(refusal?.text ?? [])}.` };
}

export function masked(value: Value, path: Path = []): Value {
  if ("items" in value) return { ...value, items: value.items.map((item, index) => masked(item, [...path, index])) };
  if ("entries" in value) {
    const isSecret = knownText(valueAt(value, ["kind"])) === "Secret";
    const entries = [...value.entries.values()].map(({ key, value: inner }, index) => {
      const name = key.sensitive && !value.sensitive ? string(sensitiveMarker(`${path} ${index}`), key.origin) : key;
      return {
        key: name,
        value: masked(isSecret && /^(data|stringData)$/.test(key.value) ? withSensitivity(inner, true) : inner, [
          ...path,
          name.value,
        ]),
      };
    });
    return object(entries, value.origin);
  }
  const isText = value.kind === "number" || (value.kind === "string" && value.value !== "");
  const isSecret = value.sensitive || holdsPassword(path);
  return isText && isSecret ? string(sensitiveMarker(`${SALT} ${path} ${scalarText(value)}`), value.origin) : value;
}
