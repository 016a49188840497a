import { stepsOf } from "../../edits/journey.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import type { Chart } from "../../helm/chart.ts";
import { textOf } from "../../helm/chart-tree.ts";
import { unlessPastLimit } from "../../limits.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { EvaluatedBody } from "../../terraform/model.ts";
import { excerpt } from "../../value/excerpt.ts";
import { walk } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import { effectOf } from "../differences.ts";
import type { Failure } from "../model.ts";
import { argumentFailure } from "../stages/arguments.ts";
import { planOfArguments } from "../stages/planned-change.ts";
import { deployedBase, IGNORED, keepsInstalledVersion } from "../stages/update.ts";
import type { OwnChart } from "./chart-lines.ts";
import { manifestExperiment } from "./experiment.ts";
import type { Installed, Installer } from "./install.ts";

/** Sources of unknowns that change at each plan, or with a folder's files, and so bring an update about. */
const EVER_NEW =
  /\b(timestamp|plantimestamp|uuid|bcrypt)\(|\b(archive_file|external|terraform_data|null_resource|time_\w+|random_(id|uuid))\./;

/** What Helm refuses as it loads a chart, which the provider does at plan. */
const FAILS_TO_LOAD = /^(validation: |cannot load |error unpacking )|but missing in charts\//;

/** Whether the provider plans an update that no argument shows. */
export function isUpdatedAnyway({ target: { resource, files } }: Installer): boolean {
  const isEverNew = ({ arguments: given, blocks }: EvaluatedBody): boolean =>
    [...given.values()].some(({ value }) => comesFrom(EVER_NEW, value, files)) || blocks.some(isEverNew);
  return manifestExperiment(resource) !== undefined || isEverNew(resource);
}

function comesFrom(source: RegExp, value: Value, files: SourceFiles): boolean {
  return [...walk(value)].some(({ value: node }) => {
    if (node.kind === "string")
      return node.pieces.some((piece) => "value" in piece && comesFrom(source, piece.value, files));
    return (
      node.kind === "unknown" && stepsOf(node).some(({ span }) => span.file !== "" && source.test(files.slice(span)))
    );
  });
}

/** Why the apply does not meet what the release would run into, if a part of the change never reaches Helm. */
export async function doubtOfUnplanned(
  { target, base, chart }: Installer,
  isUpgraded: boolean,
): Promise<Phrase | undefined> {
  if (planOfArguments(target).ignoresAChange) return IGNORED;
  const old = isUpgraded ? undefined : await base?.chart?.();
  if (!old || old.files.digest === chart.files.digest) return undefined;
  const deployed = await deployedBase(base);
  // Terraform tries again what has failed.
  return deployed?.objects && !fails(deployed) ? KEEPS_VERSION : undefined;
}

const KEEPS_VERSION = say`Terraform plans nothing for a chart that keeps its version, so only a later update fails`;

/** The edits to a chart that would change its objects, and for which Terraform plans nothing. */
export async function undeployedChart(
  { target, base, own }: Installer,
  installed: Installed,
  doubt: Phrase | undefined,
): Promise<Failure[]> {
  const deployed =
    doubt === KEEPS_VERSION && installed.objects && !fails(installed) ? await deployedBase(base) : undefined;
  const [difference] = deployed ? await effectOf(installed, deployed) : [];
  if (!difference || !deployed?.chart) return [];
  const { kind, name } = difference;
  const { template } =
    [installed, deployed]
      .flatMap(({ objects = [] }) => objects)
      .find((each) => each.kind === kind && each.name === name) ?? {};
  const { arguments: given, block } = target.resource;
  const span = (own && editedLine(own, deployed.chart, template)) ?? given.get("chart")?.attribute.span ?? block.header;
  const refusal = { label: "The edit is to", text: say`${kind} ${excerpt(name)}` };
  const problem = { code: "chart-not-deployed", needsArgument: keepsInstalledVersion(target) } as const;
  return [{ ...argumentFailure(problem, span, { refusal, isSilent: true }), stage: "update" }];
}

function fails({ failures }: Installed): boolean {
  return failures.some(({ isSilent }) => !isSilent);
}

export function doubted(failures: readonly Failure[], doubt: Phrase): Failure[] {
  const failsThePlan = (failure: Failure): boolean =>
    failure.kind === "template" && FAILS_TO_LOAD.test(failure.render.message);
  return failures.map((failure) => (failsThePlan(failure) ? failure : { ...failure, doubt }));
}

/** The first edited line of the object's own template, or else of a file that templates read, or else the version. */
function editedLine({ chart, folder, files }: OwnChart, old: Chart, template = ""): Span | undefined {
  const own = template.slice(template.indexOf("/") + 1);
  const read = [...chart.root.tree.keys()].filter(
    (path) => !/(^|\/)(tests|ci|crds)\/|\.(md|txt|tgz|lock)$|(^|\/)\./.test(path),
  );
  const ranked = [own, ...read.filter((path) => /(^|\/)values\.yaml$|\.tpl$/.test(path)), ...read];
  for (const path of new Set(ranked)) {
    const [was = [], is = []] = [old, chart]
      .map(({ root }) => root.tree.get(path))
      .map((each) => each && textOf(each).split("\n"));
    const at = is.findIndex((line, index) => line !== was[index]);
    const span = at === -1 ? undefined : lineIn(files, `${folder}/${path}`, () => at);
    if (span) return span;
  }
  return lineIn(files, `${folder}/Chart.yaml`, (lines) => lines.findIndex((line) => line.startsWith("version:")));
}

function lineIn(files: SourceFiles, path: string, indexIn: (lines: readonly string[]) => number): Span | undefined {
  const file = files.workspace.realPath(path);
  const lines = file && !isRemote(file) ? unlessPastLimit(() => files.text(file).trimEnd().split("\n")) : undefined;
  if (!file || !lines) return undefined;
  const at = Math.max(0, Math.min(indexIn(lines), lines.length - 1));
  const start = lines.slice(0, at).reduce((sum, { length }) => sum + length + 1, 0);
  return { file, start, end: start + (lines[at]?.length ?? 0) };
}
