import { digestOf } from "../../digest.ts";
import { stepsOf } from "../../edits/journey.ts";
import { isHclFile, type SourceFiles } from "../../edits/source-files.ts";
import { textOf } from "../../edits/yaml-scalar-edits.ts";
import { oncePer } from "../../once.ts";
import type { FoundChart } from "../../sources/charts/local.ts";
import { Memo } from "../../sources/memo.ts";
import type { EvaluatedBody, ResourceInstance } from "../../terraform/model.ts";
import { string } from "../../value/build.ts";
import { holdsSensitive, toJson } from "../../value/tree.ts";
import type { Origin, Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import { type Span, spanKey } from "../../workspace/span.ts";
import { evaluationOf } from "../evaluation.ts";
import { inputsOf } from "../inputs.ts";
import type { Context, Target } from "../target.ts";
import type { Release } from "./arguments.ts";

/** All that a verdict depends on, with no YAML read. Undefined if it holds a secret: a digest can be searched for. */
export function releaseDigest(
  release: Release,
  chart: FoundChart,
  target: Target,
  { config }: Context,
): string | undefined {
  const { files, resource } = target;
  if (holdsSecret(release, chart, resource)) return undefined;
  const { documents, entries } = release.input;
  const given = [...documents, ...entries.flatMap(({ name, value }) => [name, value])];
  const input = [
    given.map(toJson),
    given.map((value) => journeyOf(value, files)),
    entries.map(({ argument, type }) => [argument, type?.value]),
  ];
  return digestOf([
    { ...release, input },
    otherArguments(resource),
    evaluationOf(target, []).unchecked,
    [chart.files.digest, chart.files.isBehindImageIndex, chart.folder !== undefined, chart.unfetched],
    config.kubernetes,
  ]);
}

function holdsSecret({ input }: Release, chart: FoundChart, resource: ResourceInstance): boolean {
  const hasSecretEntry = input.entries.some(({ argument }) => argument !== "set" && argument !== "set_list");
  return hasSecretEntry || holdsSensitiveArgument(resource) || chart.holdsPrivateFile === true;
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
    // JSON rounds a long number.
    value.kind === "number" && value.value.toString(),
    stepsOf(value).map((step) => stepOf(step, files)),
    pieces.map(({ kind, length }) => [kind, length]),
    inner.map((each) => journeyOf(each, files)),
  ]);
  const short = journey.length > 200 ? digestOf(journey) : journey;
  journeys.set(value, short);
  return short;
}

/** Rules read the code behind a step, so that counts, though not where it stands. */
function stepOf(step: Origin, files: SourceFiles): unknown {
  if (step.step === "yaml") return textOf(step);
  const conversion = step.step === "converted" && [step.by, step.was.kind];
  return [step.step, conversion, isRemote(step.span.file), isHclFile(step.span.file), codeAt(step.span, files)];
}

const longCode = oncePer((_: SourceFiles) => new Memo<string>());

function codeAt(span: Span, files: SourceFiles): string {
  if (span.end - span.start <= 200) return files.slice(span);
  return longCode(files).get(spanKey(span), () => digestOf(files.slice(span)));
}
