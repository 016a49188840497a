import { digestOf } from "../../digest.ts";
import { numberLiteral, stepsOf } from "../../edits/journey.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import { textOf } from "../../edits/yaml-scalar-edits.ts";
import type { ChartFiles } from "../../helm/model.ts";
import type { EvaluatedBody, ResourceInstance } from "../../terraform/model.ts";
import { string } from "../../value/build.ts";
import { holdsSensitive, toJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { inputsOf } from "../inputs.ts";
import type { Context, Target } from "../target.ts";
import type { Release } from "./arguments.ts";

/** All that a verdict depends on, with no YAML read. Undefined if a value is sensitive: a digest can be searched for. */
export function releaseDigest(
  release: Release,
  chart: ChartFiles,
  { files, resource }: Target,
  { config }: Context,
): string | undefined {
  const { documents, entries } = release.input;
  const given = [...documents, ...entries.flatMap(({ name, value }) => [name, value])];
  if (holdsSensitiveArgument(resource) || entries.some(({ argument }) => argument !== "set" && argument !== "set_list"))
    return undefined;
  const input = [
    given.map(toJson),
    given.map((value) => journeyOf(value, files)),
    entries.map(({ argument, type }) => [argument, type?.value]),
  ];
  return digestOf([{ ...release, input }, otherArguments(resource), chart.digest, config.kubernetes]);
}

function holdsSensitiveArgument({ arguments: given, blocks }: EvaluatedBody): boolean {
  return (
    [...given].some(([name, { value }]) => !name.startsWith("repository_") && holdsSensitive(value)) ||
    blocks.some(holdsSensitiveArgument)
  );
}

/** A login has no bearing on the verdict, and stays out of the digest. */
function otherArguments(resource: ResourceInstance): string {
  const others = [...resource.arguments].map(([name, argument]) => {
    const isLeftOut = /^(values|set|set_list|repository_.*)$/.test(name);
    const value = isLeftOut ? string(argument.value.kind, argument.value.origin) : argument.value;
    return [name, { ...argument, value }] as const;
  });
  return inputsOf({ ...resource, arguments: new Map(others) });
}

const journeys = new WeakMap<Value, string>();

/** Equal texts can have different hypotheses: `1.1` may have been written as `1.10`, and `"true"` as a boolean. */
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
