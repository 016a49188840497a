import { numberLiteral, stepsOf } from "../../edits/journey.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import { textOf } from "../../edits/yaml-scalar-edits.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { holdsSensitive, toJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import type { Context, Target } from "../context.ts";
import { digestOf } from "../renders.ts";
import type { Release } from "./arguments.ts";

/** All that a verdict depends on, with no YAML read. Undefined if a value is sensitive: a digest can be searched for. */
export function verdictContent(release: Release, chart: ChartFiles, { files }: Target, { config }: Context): unknown {
  const { documents, entries } = release.input;
  const given = [...documents, ...entries.flatMap(({ name, value }) => [name, value])];
  if (given.some(holdsSensitive) || entries.some(({ argument }) => argument !== "set" && argument !== "set_list"))
    return undefined;
  const input = [
    given.map(toJson),
    given.map((value) => journeyOf(value, files)),
    entries.map(({ argument, type }) => [argument, type?.value]),
  ];
  return [{ ...release, input }, chart.digest, config.kubernetes];
}

const journeys = new WeakMap<Value, string>();

/** Equal texts can have different suspects: `1.1` may have been written as `1.10`, and `"true"` as a boolean. */
function journeyOf(value: Value, files: SourceFiles): string {
  const known = journeys.get(value);
  if (known) return known;
  const pieces = value.kind === "string" ? value.pieces : [];
  const inner = "items" in value ? value.items : pieces.flatMap((piece) => ("value" in piece ? piece.value : []));
  const journey = JSON.stringify([
    value.kind === "unknown" ? value.type.kind : value.kind,
    stepsOf(value).map((step) => (step.step === "yaml" ? textOf(step) : step.step === "call" ? step.name : step.step)),
    numberLiteral(files, value)?.digits,
    pieces.map(({ kind, length }) => [kind, length]),
    inner.map((each) => journeyOf(each, files)),
  ]);
  const short = journey.length > 200 ? digestOf(journey) : journey;
  journeys.set(value, short);
  return short;
}

export async function isKnownClean(
  content: unknown,
  { resource }: Target,
  { verdicts, crds }: Context,
): Promise<boolean> {
  const kinds = await verdicts.read(content);
  if (!kinds) return false;
  for (const [apiVersion, kind, digest] of kinds) {
    if (digestOf((await crds.inFiles(apiVersion, kind, resource.rootFolder)) ?? null) !== digest) return false;
  }
  verdicts.hits += 1;
  return true;
}
