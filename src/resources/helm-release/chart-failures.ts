import { posix } from "node:path";
import type { Chart } from "../../helm/chart.ts";
import { say } from "../../report/phrase.ts";
import { isExactVersion } from "../../sources/charts/reference.ts";
import type { ChartRefusal, FetchedChart } from "../../sources/sources.ts";
import { holdsSensitive } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Failure } from "../model.ts";
import { argumentFailure, refusedArgument, writtenAt } from "../stages/arguments.ts";
import { doubtAboutPath, missingPath } from "../stages/missing-path.ts";
import { isSet, knownText, type Target } from "../target.ts";
import type { Release } from "./arguments.ts";

/** With one of these, the provider may be shown charts that helmproof is not. */
const LOGINS = ["repository_username", "repository_password", "repository_cert_file"];

/** The `plan` stage's look at the chart: whether Helm finds it, and whether it is the one that the arguments name. */
export function chartFailures(
  target: Target,
  { majors, templating }: Release,
  fetched: FetchedChart | undefined,
  chart: Chart | undefined,
): Failure[] {
  const { resource } = target;
  const [name, version, repository, verify] = ["chart", "version", "repository", "verify"].map(
    (argument) => resource.arguments.get(argument)?.value,
  );
  if (!name || resource.enabled === "off") return [];
  const isSure = [name, repository].every((value) => !value || (isKnown(value) && !holdsSensitive(value)));
  const refused =
    fetched?.ok === false && fetched.refusal && isSure ? refusedChart(fetched.refusal, name, version, target) : [];
  if (refused.length > 0) return refused;
  const found = fetched?.ok ? fetched : undefined;
  const isFolder = found?.folder !== undefined;
  return [
    ...(found?.unfetched?.length ? [unfetched(found.unfetched, target)] : []),
    ...(version && !majors.includes(2) && !templating
      ? otherVersion(version, chart, !isFolder && !/\.t(ar\.)?gz\b/.test(knownText(name) ?? ""), target)
      : []),
    ...(verify && isFolder && isSet(resource, "verify")
      ? [refusedArgument("verify", verify, "a packaged chart, not a folder", target)]
      : []),
  ];
}

function refusedChart(refusal: ChartRefusal, name: Value, version: Value | undefined, target: Target): Failure[] {
  const { resource } = target;
  if (refusal.kind === "no-dependency") return [unfetched(refusal.names, target)];
  const hasLogin = LOGINS.some((login) => (resource.arguments.get(login)?.value.kind ?? "null") !== "null");
  if ("nearest" in refusal && (hasLogin || version?.sensitive)) return [];
  const value = refusal.kind === "no-version" && version && version.kind !== "null" ? version : name;
  const moduleFolder = posix.dirname(name.origin.span.file);
  const missing = refusal.kind === "no-path" ? missingPath(refusal.path, moduleFolder, target) : undefined;
  // Pipelines often pull or copy charts, so this is only a chart out of reach unless something shows a slip.
  if (missing && doubtAboutPath(missing)) return [];
  const problem = { code: "no-chart", refusal, value, missing } as const;
  return [argumentFailure(problem, writtenAt(value, target), { hidesMore: true })];
}

function unfetched(names: readonly string[], { resource }: Target): Failure {
  const span = resource.arguments.get("chart")?.attribute.span ?? resource.block.header;
  const doubt = say`a pipeline may fetch it before Terraform runs`;
  return argumentFailure({ code: "unfetched", names }, span, { doubt, hidesMore: true });
}

/** Provider 3 compares the two versions as texts, with one `v` taken off each. */
function otherVersion(value: Value, chart: Chart | undefined, isListed: boolean, target: Target): Failure[] {
  const text = isKnown(value) ? knownText(value) : undefined;
  if (text === undefined) return [];
  if (text === "") return [argumentFailure({ code: "empty", name: "version", value }, writtenAt(value, target))];
  const isRange = /[\s~^<>=*,|]|\.x$/i.test(text);
  const differs = chart !== undefined && chart.version.replace(/^v/, "") !== text.replace(/^v/, "");
  // A repository hands out the version that was asked for, which a copy in the folder of charts need not say.
  const isAsAsked = isListed && isExactVersion(text) && !chart?.version.includes("+");
  if (!isRange && (!differs || isAsAsked)) return [];
  return [argumentFailure({ code: "other-version", value, found: chart?.version }, writtenAt(value, target))];
}
