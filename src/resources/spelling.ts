import { sortedEntries } from "../collections.ts";
import { digestOf } from "../digest.ts";
import { firstStep, numberLiteral, yamlStep } from "../edits/journey.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { textIn } from "../edits/yaml-scalar-edits.ts";
import { Memo } from "../memo.ts";
import { unmarked } from "../value/canonical.ts";
import { scalarText } from "../value/text.ts";
import { hasMarker } from "../value/unknown.ts";
import type { Origin, StringValue, Value } from "../value/value.ts";

const LONGEST_UNHASHED = 200;

/** What the author typed for a scalar, if that is not its own text: `1.10` for 1.1, or YAML's `yes` for true. */
export function spellingOf(value: Value, files: SourceFiles): string | undefined {
  const own = scalarText(value);
  if (own === undefined) return undefined;
  const yaml = yamlStep(value);
  const typed = yaml?.style === "plain" ? textIn(yaml) : numberLiteral(files, value)?.digits;
  return typed === own ? undefined : typed;
}

/**
 * A value with all that a rule may ask about it: its kinds, its spelling, and what made or converted it. Equal values
 * can have different diagnoses, as `1.1` and `1.10` do. Where it is written, and what only hands it on, are left out.
 */
export function asWritten(value: Value, files: SourceFiles): string {
  const making = makingOf(value);
  const head = `${value.kind}${value.sensitive ? "!" : ""}${making}`;
  if ("items" in value) return `${head}[${value.items.map((item) => asWritten(item, files))}]`;
  if ("entries" in value) {
    const entries = sortedEntries(value.entries);
    return `${head}{${entries.map(([, entry]) => `${asWritten(entry.key, files)}:${asWritten(entry.value, files)}`)}}`;
  }
  if (value.kind === "null") return head + JSON.stringify(value.type.kind);
  if (value.kind === "unknown") return head + JSON.stringify([value.marker, value.type.kind, sourceOf(value, files)]);
  const spelling = making || value.kind === "number" ? spellingOf(value, files) : undefined;
  const text = `${head}${JSON.stringify(scalarText(value))}${spelling === undefined ? "" : JSON.stringify(spelling)}`;
  return value.kind === "string" ? text + partsOf(value, files) : text;
}

/** Empty for a value that was written and only handed on. */
function makingOf({ origin }: Value): string {
  let making = "";
  for (let step: Origin | undefined = origin; step; step = step.from) making += nameOf(step);
  return making;
}

function nameOf(step: Origin): string {
  if (step.step === "call") return ` ${step.name}()`;
  if (step.step === "converted") return ` from ${step.was.kind}`;
  return step.step === "yaml" ? ` ${step.style}` : "";
}

/** Such as `var` or `aws_iam_role`, which tells whether Terraform knows it at plan. */
function sourceOf(unknown: Value, files: SourceFiles): string | undefined {
  return /^\w+/.exec(files.slice(firstStep(unknown).span))?.[0];
}

/** The values that were put into a text, and its directives, each with its place. */
function partsOf({ pieces }: StringValue, files: SourceFiles): string[] {
  const parts: string[] = [];
  let offset = 0;
  for (const piece of pieces) {
    if ("value" in piece) {
      const part = (piece.kind === "encoded" && piece.key) || piece.value;
      // Most of an encoded text is such scalars, and it shows all that there is to them.
      if (piece.kind === "inserted" || !isPlain(part, files))
        parts.push(`(${piece.kind} ${offset} ${piece.length} ${briefly(part, files)})`);
    } else if (piece.kind === "written" && files.text(piece.span.file).startsWith("%{", piece.span.end)) {
      parts.push(`(directive ${offset + piece.length})`);
    }
    offset += piece.length;
  }
  return parts;
}

function isPlain(value: Value, files: SourceFiles): boolean {
  if (value.sensitive || value.kind === "unknown" || makingOf(value) !== "") return false;
  if (value.kind === "string") return !hasMarker(value.value);
  return value.kind !== "number" || spellingOf(value, files) === undefined;
}

// One value can lie in many pieces of many texts, each of which is a part of the next.
const briefs = new Memo<string, Value>(new WeakMap());

function briefly(value: Value, files: SourceFiles): string {
  return briefs.get(value, () => {
    const whole = unmarked(asWritten(value, files));
    return whole.length > LONGEST_UNHASHED ? digestOf(whole) : whole;
  });
}
