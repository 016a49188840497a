import { listed, type Phrase, say } from "../../report/phrase.ts";
import type { Expected } from "../../resources/model.ts";
import { bool, number, string, withSensitivity, written } from "../../value/build.ts";
import { jsonAt } from "../../value/path.ts";
import { type Shape, shapeOfJson } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import type { Origin, Path, StringValue, Value } from "../../value/value.ts";
import type { Hypothesis, RuleContext } from "../rule.ts";

/** The origin of what a patch puts in place of a value. It has no journey for a rule to question. */
export function patchedFrom(value: Value): Origin {
  return written(value.origin.span);
}

export function textLike(value: Value, text: string): StringValue {
  return withSensitivity(string(text, patchedFrom(value)), value.sensitive === true);
}

/** Things that the author may equally have meant. Those before one have failed by the time that it is tried. */
export function withRivals(meanings: readonly Hypothesis[]): Hypothesis[] {
  return meanings.map((own, index) => ({ ...own, rivals: meanings.slice(index + 1) }));
}

/** The advice where helmproof will not choose for the author. */
export function adviceAmong(meanings: readonly Phrase[]): Phrase {
  return say`This may mean ${listed(meanings, ", ", " or ")}. Write the one that you mean.`;
}

export function wants(expected: Expected, ...shapes: Shape[]): boolean {
  return shapes.some((shape) => expected.shapes.includes(shape));
}

/** The scalar that a value of another type stands for, if one of the needed shapes has it. */
export function asNeeded(value: Value, expected: Expected): Value | undefined {
  const text = scalarText(value);
  if (text === undefined || value.kind === "unknown") return undefined;
  if (value.kind !== "string") return wants(expected, "string") ? textLike(value, text) : undefined;
  const mark = (scalar: Value): Value => withSensitivity(scalar, value.sensitive === true);
  if (wants(expected, "boolean") && /^(true|yes|on|false|no|off)$/i.test(text)) {
    return mark(bool(/^(true|yes|on)$/i.test(text), patchedFrom(value)));
  }
  const digits = wants(expected, "number") ? /^-?(0|[1-9]\d*)(\.\d+)?$/ : /^-?(0|[1-9]\d*)$/;
  return wants(expected, "number", "integer") && digits.test(text) ? mark(number(text, patchedFrom(value))) : undefined;
}

export function defaultShape({ defaults }: Pick<RuleContext, "defaults">, path: Path): Shape | undefined {
  return shapeOfJson(jsonAt(defaults, path));
}

/** Whether a key is named like one of Kubernetes' maps of strings. */
export function holdsStrings(key: string | number | undefined): boolean {
  return /(annotations|labels|nodeSelector)$/i.test(String(key));
}
