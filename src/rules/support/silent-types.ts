import { sortedEntries } from "../../collections.ts";
import { numberLiteral, yamlStep } from "../../edits/journey.ts";
import { interpolationsIn, textIn } from "../../edits/yaml-scalar-edits.ts";
import type { Expected } from "../../resources/model.ts";
import type { Shape } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import type { TreeNode } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import type { Harm, RuleContext } from "../rule.ts";
import { ANY_CHANGE, CHANGES_BEHAVIOUR, inTextField, prints, substitutes } from "./harm.ts";
import { defaultShape, holdsStrings } from "./meaning.ts";

/** A type that a value may need although nothing refuses it, and how a render would show that. */
export interface SilentType {
  readonly expected: Expected;
  readonly harm: Harm;
  readonly likely: boolean;
  readonly isHint?: boolean;
}

const NAMES_A_VERSION = /(tag|version|release|revision|image|commit|sha|id|account|password|pin|code)$/i;

export function silentTypes(node: TreeNode, context: RuleContext): SilentType[] {
  return [
    truthyFalse(node, context),
    lostSpelling(node, context),
    unrenderedLabel(node, context),
    ...goPrints(node),
  ].filter((found) => found !== undefined);
}

function expecting(shapes: Shape[], harm: Harm, likely = false): SilentType {
  return { expected: { code: "wrong-type", shapes }, harm, likely };
}

/** A template takes every string that is not empty for true. */
function truthyFalse({ value, path }: TreeNode, context: RuleContext): SilentType | undefined {
  if (value.kind !== "string" || !/^(false|no|off)$/i.test(value.value) || !context.traits.isRendered) return undefined;
  if (!/^false$/i.test(value.value) && defaultShape(context, path) !== "boolean") return undefined;
  const meantAsText = holdsStrings(path.at(-2)) || path.at(-1) === "value" || defaultShape(context, path) === "string";
  return meantAsText ? undefined : expecting(["boolean"], CHANGES_BEHAVIOUR);
}

function lostSpelling(node: TreeNode, context: RuleContext): SilentType | undefined {
  const { value, path } = node;
  const yaml = yamlStep(value);
  const written =
    yaml?.style === "plain" ? textIn(yaml) : yaml ? undefined : numberLiteral(context.files, value)?.digits;
  const arrived = scalarText(value);
  if (arrived === undefined || value.kind === "unknown") return undefined;
  const isName = NAMES_A_VERSION.test(String(path.at(-1))) || holdsStrings(path.at(-2));
  const exponent = context.traits.isRendered ? goExponent(value) : undefined;
  if (exponent && exponent !== written) return expecting(["string"], prints(exponent), isName);
  if (!written || written.toLowerCase() === arrived || written.includes("\n")) return undefined;
  // Permissions are written in octal on purpose.
  const isOctal = /^0[0-7]{3,4}$/.test(written) && value.kind === "number" && defaultShape(context, path) === "number";
  if (isOctal || /mode$/i.test(String(path.at(-1)))) return undefined;

  const wasString = yaml !== undefined && interpolationsIn(yaml).some((inserted) => inserted.value.kind === "string");
  // `yes` for a switch and `1.0` for a rate are meant as the boolean and the number.
  const isPadded = /^-?(0|[1-9]\d*)\.\d*0$/.test(written);
  const isDeliberate = value.kind === "bool" ? /^([Yy](es)?|[Nn]o?)$/.test(written) : isPadded || written.includes("_");
  // Nobody pads a number to `1.10`, unless the chart asks for a number there.
  const isVersion = /^[1-9]\d*\.\d*[1-9]0+$/.test(written) && defaultShape(context, path) !== "number";
  const mayBeMeant = isDeliberate && !isName && !wasString && !(isVersion && context.chart);
  if (mayBeMeant && !(isPadded && context.chart)) return undefined;
  if (value.kind === "string" && yaml && !/^\d{4}-/.test(written)) return undefined;
  if (value.kind === "bool" && defaultShape(context, path) === "boolean") return undefined;
  const likely = isName && value.kind !== "bool";
  const harm = context.traits.isRendered
    ? substitutes(arrived, written, { inQuotes: isName, inName: mayBeMeant })
    : inTextField(node, { mayTakeMore: likely });
  return harm && expecting(["string"], harm, likely);
}

/** With no chart to render, only the key's name shows where Kubernetes takes strings, and many charts quote the value. */
function unrenderedLabel({ path, value, key }: TreeNode, { traits, chart }: RuleContext): SilentType | undefined {
  if (!traits.isRendered || chart || !key || !holdsStrings(path.at(-2))) return undefined;
  // A switch such as `podLabels.enabled` or `metadataLabels.create` is the chart's own, and no label.
  const isLabel = (value.kind === "bool" || value.kind === "number") && !/^(enabled?|create)$/.test(key.value);
  return isLabel ? { ...expecting(["string"], ANY_CHANGE, true), isHint: true } : undefined;
}

/** From a million up, a template prints a float64 with an exponent. */
function goExponent(value: Value): string | undefined {
  if (value.kind !== "number" || value.int64 || value.value.abs().lt(1e6) || !value.value.isFinite()) return undefined;
  return value.value
    .toNumber()
    .toExponential()
    .replace(/e\+(\d)$/, "e+0$1");
}

function goPrints({ value, path, parent }: TreeNode): SilentType[] {
  if (path.length === 0) return [];
  if (value.kind === "bool" || value.kind === "number") {
    const type = value.kind === "bool" ? "bool" : value.int64 ? "int64" : "float64";
    return [expecting(["string"], prints(`%!s(${type}=${goExponent(value) ?? scalarText(value)})`))];
  }
  if (value.kind === "string") return [expecting(["integer"], prints(`%!d(string=${value.value})`))];
  const items = "items" in value ? value.items : [];
  const isPrintable =
    "entries" in value ? value.entries.size > 0 : items.length > 1 || items.some((each) => "entries" in each);
  if (!isPrintable) return [];
  // Where the chart prints what holds it, to mend only this part would leave the rest garbled.
  const harm = prints(goText(value));
  const isPart = (rendered: string): boolean => parent?.key !== undefined && rendered.includes(goText(parent.value));
  return [expecting(["string"], { ...harm, possible: (rendered) => harm.possible(rendered) && !isPart(rendered) })];
}

function goText(value: Value): string {
  if ("items" in value) return `[${value.items.map(goText).join(" ")}]`;
  if (!("entries" in value)) return goExponent(value) ?? scalarText(value) ?? "<nil>";
  const entries = sortedEntries(value.entries);
  return `map[${entries.map(([name, entry]) => `${name}:${goText(entry.value)}`).join(" ")}]`;
}
