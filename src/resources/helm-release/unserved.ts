import type { Chart } from "../../helm/chart.ts";
import { allNodes, type ChartNode, unlessInvalid } from "../../helm/chart-node.ts";
import { enabledPart } from "../../helm/coalesce.ts";
import type { RenderedObject } from "../../helm/model.ts";
import { codeOfField, valuesReadBy } from "../../helm/templates/code.ts";
import { CRD } from "../../kubernetes/names.ts";
import { builtInKind } from "../../kubernetes/schema/table.ts";
import { once } from "../../memo.ts";
import { say } from "../../report/phrase.ts";
import type { EmbeddedHelm } from "../../terraform/provider-table.ts";
import { canonical } from "../../value/canonical.ts";
import { jsonAt } from "../../value/path.ts";
import type { Value } from "../../value/value.ts";
import type { Failure, Simulation, Subject, Unchecked } from "../model.ts";
import type { Definition } from "../stages/definitions.ts";
import { unservedAdmission, withoutBuiltInSchema } from "../stages/unserved.ts";
import { deployedBase, isUpdate } from "../stages/update.ts";
import { type Context, knownText, type Target } from "../target.ts";
import { lineOfType, type OwnChart } from "./chart-lines.ts";
import { closenessToField } from "./closeness.ts";

interface Installation {
  readonly chart: Chart;
  readonly own: OwnChart | undefined;
  readonly target: Target;
}

/** The failure of an object whose type is not served, if it is one. */
export function unservedFailures(
  object: RenderedObject,
  { chart, own, target }: Installation,
  context: Context,
  definition: Definition | undefined,
): Failure[] {
  const { kind, template } = object;
  const admission = unservedAdmission(object, target, context, definition);
  if (!admission || isList(object)) return [];
  const reader = once(() => valuesReadBy(codeOfField(chart, template, admission.path)));
  const failure: Failure = {
    ...admission,
    kind: "field",
    key: `${template} ${kind} not served`,
    object,
    closeness: closenessToField(object.body, admission.path),
    mayRead: (path) => reader()(path),
    source: own && (() => lineOfType(object, admission.expected.unserved.field, own)),
  };
  return [failure];
}

/** The CRDs in crds/ that are not of the current API. Helm sends them before it renders, and only on a first install. */
export function oldCrdFiles({ chart, target }: Installation, values: Value, helm: EmbeddedHelm): RenderedObject[] {
  const isOld = ({ apiVersion }: { apiVersion?: string }) => apiVersion !== undefined && !builtInKind(apiVersion, CRD);
  const skip = target.resource.arguments.get("skip_crds")?.value;
  const isSent = !skip || skip.kind === "null" || (skip.kind === "bool" ? !skip.value : knownText(skip) === "false");
  if (!isSent || isUpdate(target) || !allNodes(chart.root).some((node) => node.crds().some(isOld))) return [];
  const inChart = (node: ChartNode, folder: string): RenderedObject[] => [
    ...node
      .crds()
      .filter(isOld)
      .map(({ file, apiVersion = "", body }) => ({
        template: `${folder}/${file}`,
        text: "",
        apiVersion,
        kind: CRD,
        name: String(jsonAt(body(), ["metadata", "name"]) ?? ""),
        namespace: undefined,
        hooks: [],
        body: body() ?? {},
      })),
    ...node.children.flatMap((child) => inChart(child, `${folder}/charts/${child.alias}`)),
  ];
  return unlessInvalid(() => inChart(enabledPart(chart.root, values, helm), chart.root.alias)) ?? [];
}

/** The first object of a built-in group that has no schema. One that is refused needs none. */
export function objectWithoutSchema(
  objects: readonly RenderedObject[],
  failures: readonly Failure[],
): Unchecked | undefined {
  const isRefused = (object: RenderedObject) =>
    failures.some((each) => each.kind === "field" && each.object === object && !each.isSilent);
  const lacking = objects.find((object) => withoutBuiltInSchema(object) && !isList(object) && !isRefused(object));
  return lacking && withoutBuiltInSchema(lacking);
}

/** An upgrade reads the last release's objects first, and stops at an API that the cluster has lost meanwhile. */
export async function strandedFailures(
  { target, base }: Subject,
  context: Context,
  { values, chart, failures }: Required<Pick<Simulation, "values" | "chart" | "failures">>,
): Promise<Failure[]> {
  const [was, is] = [base?.target.kubeVersion, target.kubeVersion];
  if (!was || !is || was.text === is.text || !isUpdate(target) || failures.some(isUnserved)) return [];
  const last = await deployedBase(base);
  if (!last?.values || last.failures.some(isUnserved)) return [];
  if (last.chart?.files.digest === chart.files.digest && canonical(last.values) === canonical(values)) return [];
  for (const object of (last.objects ?? []).filter(({ hooks, kind }) => !hooks?.length && kind)) {
    const admission = unservedAdmission(object, target, context);
    if (admission?.expected.unserved.reason !== "removed") continue;
    const doubt = say`it holds only where the cluster is upgraded before the release`;
    return [
      { ...admission, kind: "field", stage: "update", key: "stranded", object, doubt, source: () => is.spans?.[0] },
    ];
  }
  return [];
}

function isUnserved(failure: Failure): boolean {
  return "expected" in failure && failure.expected.unserved !== undefined;
}

/** Helm sends the items of a list, and never the list. */
function isList({ kind, body }: RenderedObject): boolean {
  return kind.endsWith("List") || "items" in body;
}
