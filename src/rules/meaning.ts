import type { Shape } from "../kubernetes/problem.ts";
import { bool, number, string, withSensitivity, written } from "../value/build.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import type { Json, Origin, Path, StringValue, Value } from "../value/value.ts";
import type { Mend, Need, Scene } from "./rule.ts";

/** The origin of what a mend puts in place of a value. No rule suspects it of a journey. */
export function mendedFrom(value: Value): Origin {
  return written(value.origin.span);
}

export function textLike(value: Value, text: string): StringValue {
  return withSensitivity(string(text, mendedFrom(value)), value.sensitive === true);
}

export function replaceWith(path: Path, value: Value | undefined): Mend[] {
  return [{ kind: "value", path, value }];
}

export function wants(need: Need, ...shapes: Shape[]): boolean {
  return shapes.some((shape) => need.shapes.includes(shape));
}

/** The scalar that a value of another type stands for, if one of the needed shapes has it. */
export function asNeeded(value: Value, need: Need): Value | undefined {
  const text = scalarText(value);
  if (text === undefined || value.kind === "unknown") return undefined;
  if (value.kind !== "string") return wants(need, "string") ? textLike(value, text) : undefined;
  const mark = (scalar: Value): Value => withSensitivity(scalar, value.sensitive === true);
  if (wants(need, "boolean") && /^(true|yes|on|false|no|off)$/i.test(text)) {
    return mark(bool(/^(true|yes|on)$/i.test(text), mendedFrom(value)));
  }
  const digits = wants(need, "number") ? /^-?(0|[1-9]\d*)(\.\d+)?$/ : /^-?(0|[1-9]\d*)$/;
  return wants(need, "number", "integer") && digits.test(text) ? mark(number(text, mendedFrom(value))) : undefined;
}

export function shapeOfJson(json: Json | undefined): Shape | undefined {
  if (json === null || json === undefined) return undefined;
  if (typeof json === "object") return isJsonObject(json) ? "map" : "list";
  return typeof json === "string" ? "string" : typeof json === "number" ? "number" : "boolean";
}

const SHAPES: Partial<Record<Value["kind"], Shape>> = { string: "string", number: "number", bool: "boolean" };

export function shapeOf(value: Value): Shape | undefined {
  return "items" in value ? "list" : "entries" in value ? "map" : SHAPES[value.kind];
}

export function defaultShape({ defaults }: Pick<Scene, "defaults">, path: Path): Shape | undefined {
  return shapeOfJson(jsonAt(defaults, path));
}

/** Whether a key is named like one of Kubernetes' maps of strings. */
export function holdsStrings(key: string | number | undefined): boolean {
  return /(annotations|labels|nodeSelector)$/i.test(String(key));
}

export function isEmpty(value: Value): boolean {
  if ("items" in value) return value.items.length === 0;
  if ("entries" in value) return value.entries.size === 0;
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}
