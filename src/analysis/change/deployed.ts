import { randomUUID } from "node:crypto";
import { sensitiveMarker } from "../../kubernetes/secrecy.ts";
import { replaceWith } from "../../rules/support/meaning.ts";
import { object, string, withSensitivity } from "../../value/build.ts";
import { isJsonObject } from "../../value/path.ts";
import { scalarText } from "../../value/text.ts";
import { toJson, valueAt } from "../../value/tree.ts";
import type { JsonObject, Path, Value } from "../../value/value.ts";
import { type Context, knownText, type Target } from "../context.ts";
import { namesSecret } from "../findings/secrets.ts";
import { manifestOf } from "../manifest/read-manifest.ts";
import { gapAfter } from "../outcome.ts";
import { renderedAsWritten } from "../release/open-inquiry.ts";

/** A marker changes with its secret, so that the diff can say so. The salt keeps it from telling anything else. */
const SALT = randomUUID();

export type Deployed =
  | {
      readonly objects: JsonObject[];
      readonly again: () => Promise<JsonObject[] | undefined>;
      readonly reason?: undefined;
    }
  | { readonly objects?: undefined; readonly reason: string };

/** The objects of a resource, made with a marker for each sensitive value, so that none can show in any encoding. */
export function deployedBy(target: Target | undefined, context: Context): Promise<Deployed> {
  return deploy(target, context).catch(gapAfter);
}

async function deploy(target: Target | undefined, context: Context): Promise<Deployed> {
  const none = async (): Promise<undefined> => undefined;
  if (!target || target.resource.enabled === "off") return { objects: [], again: none };
  if (target.resource.type !== "helm_release") {
    const manifest = manifestOf(target.resource);
    const json = manifest && toJson(masked(manifest));
    return isJsonObject(json)
      ? { objects: [json], again: none }
      : { reason: "The manifest is known only at apply, or cannot be read." };
  }
  const inquiry = await renderedAsWritten(target, context, (values) => replaceWith([], masked(values)));
  if (!("trial" in inquiry)) return inquiry;
  const { laboratory, trial } = inquiry;
  const render = async (again: boolean): Promise<JsonObject[] | undefined> => {
    const result = await laboratory.render(trial.values, trial.standIns, again);
    return result.ok
      ? result.objects.filter(({ hooks }) => hooks.length === 0 || laboratory.release.runsHooks).map(({ body }) => body)
      : undefined;
  };
  const objects = await render(false);
  return objects
    ? { objects, again: () => render(true).catch(() => undefined) }
    : { reason: "The chart did not render." };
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
  const isSecret =
    value.sensitive || (namesSecret(path) && !/(existing|name|ref)\w*secret$|^secret$/i.test(String(path.at(-1))));
  return isText && isSecret ? string(sensitiveMarker(`${SALT} ${path} ${scalarText(value)}`), value.origin) : value;
}
