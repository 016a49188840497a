import type { Chart } from "../../helm/chart.ts";
import type { ChartNode } from "../../helm/chart-node.ts";
import { goGlob } from "../../helm/go-glob.ts";
import type { ComputedValues } from "../../helm/model.ts";
import { say } from "../../report/phrase.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { isKnown } from "../../value/unknown.ts";
import type { StringValue } from "../../value/value.ts";
import type { Release } from "../helm-release/arguments.ts";
import type { Failure, KubeObject } from "../model.ts";
import { refusedArgument } from "../stages/arguments.ts";
import type { Target } from "../target.ts";

/** A document of comments alone counts for the provider, and so does a test. Neither is among a render's objects. */
const MAY_PRINT_MORE = /^\s*#|helm\.sh\/hook["']?:.*test/m;

/** Whether an object is in the data source's output. Each may be, while a pattern is unknown. */
export function isShownBy(resource: ResourceInstance): (object: KubeObject) => boolean {
  const list = resource.arguments.get("show_only")?.value;
  const patterns = list && isKnown(list) ? patternsOf(resource).map(matcherOf) : [];
  return ({ template }) => patterns.length === 0 || patterns.some((matches) => matches(template));
}

/** The provider stops at a pattern of `show_only` for which the chart prints nothing. */
export function missingTemplates(
  target: Target,
  { hasUnknownEntries, templating }: Release,
  chart: Chart,
  objects: readonly KubeObject[],
  { values, unknownDocuments }: ComputedValues & { ok: true },
): Failure[] {
  const { resource } = target;
  const includeCrds = resource.arguments.get("include_crds")?.value;
  const hasCrds =
    includeCrds && (!isKnown(includeCrds) || String("value" in includeCrds && includeCrds.value) === "true");
  const printed = [...objects.map(({ template }) => template), ...(hasCrds ? crdFiles(chart.root, chart.name) : [])];
  const isOpen = hasUnknownEntries || unknownDocuments.length > 0 || !isKnown(values);
  const { kubeVersion, asksNoCluster } = templating?.capabilities ?? {};
  return (resource.enabled === "off" ? [] : patternsOf(resource)).flatMap((pattern) => {
    const matches = matcherOf(pattern);
    const texts = [...chart.templates()].flatMap(([name, text]) => (matches(name) ? text : []));
    if (printed.some(matches) || texts.some((text) => MAY_PRINT_MORE.test(text))) return [];
    const needs = texts.length > 0 ? "a template that prints something with these values" : "a template of the chart";
    const failure = refusedArgument("show_only", pattern, needs, target);
    const mayPrint = texts.length > 0 && (isOpen || !kubeVersion || !asksNoCluster);
    const doubt = mayPrint ? say`what is known only at apply may switch the template on` : undefined;
    return { ...failure, key: `${failure.key} ${pattern.value}`, doubt };
  });
}

function patternsOf({ arguments: given }: ResourceInstance): StringValue[] {
  const list = given.get("show_only")?.value;
  return (list && "items" in list ? list.items : []).filter(
    (item): item is StringValue => item.kind === "string" && isKnown(item) && item.value !== "",
  );
}

/** A pattern leaves out the chart's own name. */
function matcherOf({ value }: StringValue): (template: string) => boolean {
  const matches = goGlob(value);
  return (template) => matches(template.slice(template.indexOf("/") + 1)) === true;
}

function crdFiles({ tree, children }: ChartNode, folder: string): string[] {
  return [
    ...[...tree.keys()].filter((path) => path.startsWith("crds/")).map((path) => `${folder}/${path}`),
    ...children.flatMap((child) => crdFiles(child, `${folder}/charts/${child.alias}`)),
  ];
}
