import { code, type Phrase, say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import { planOfArguments } from "../../resources/stages/planned-change.ts";
import { formerKubeVersion } from "../../resources/target.ts";
import { Files } from "../../terraform/files.ts";
import { outsideSourceOf } from "../../terraform/layout/inputs.ts";
import { spanKey } from "../../workspace/span.ts";
import { blocksAt } from "../change/blocks.ts";
import { placesBehind } from "../fixing/provenance.ts";
import { assumptionsInWords } from "../inputs/words.ts";
import type { Occurrence } from "../occurrence.ts";
import type { Deployment } from "../revision.ts";

const APPLY = code("terraform apply");

export function titleOf({ target, diagnosis, diagnosed: { syncedBy, isRendered } }: Occurrence): Phrase {
  const { cause } = diagnosis.hypothesis;
  const { branch } = target.resource;
  const given = branch ? say`With ${assumptionsInWords(branch)}, ` : [];
  const it = branch ? say`${given}this` : say`This`;
  const outcome = diagnosis.hypothesis.isAboutKey ? "has no effect" : "deploys something else";
  if (diagnosis.effect === "silent") return say`${it} applies, but ${outcome}: ${cause}.`;
  if (diagnosis.effect === "destroys") return say`This ${diagnosis.doubt ? "may destroy" : "destroys"} data: ${cause}.`;
  if (diagnosis.effect === "unproven") return say`${it} is probably not what was meant: ${cause}.`;
  if (diagnosis.effect === "note" && diagnosis.failure?.kind === "argument")
    return say`This fails once a release uses it: ${cause}.`;
  if (diagnosis.effect === "note") return say`This fails unless the chart quotes the value: ${cause}.`;
  const failing = syncedBy ? say`${given}${APPLY} passes, but ${syncedBy}'s sync` : say`${given}${APPLY}`;
  if (target.resource.enabled === "off") return say`${failing} will fail once this resource is switched on: ${cause}.`;
  const waits = formerKubeVersion(target) && planOfArguments(target).action === "nothing";
  const when = !waits
    ? ""
    : ` once the cluster is upgraded${isRendered && !syncedBy ? " and this release is next updated" : ""}`;
  return say`${failing} ${diagnosis.doubt ? "may" : "will"} fail${when}: ${cause}.`;
}

export function journeyOf({ target, diagnosis, diagnosed }: Occurrence): JourneyRow[] {
  const [now, former] = [target.kubeVersion?.text, formerKubeVersion(target)?.text];
  const { wrote, arrives } = diagnosis.hypothesis;
  const inputs = target.resource.switch;
  const receiver = diagnosed.isRendered ? "Helm receives" : "It is sent as";
  return [
    ...(wrote.length > 0 ? [{ label: "You wrote", text: wrote }] : []),
    ...(arrives ? [{ label: receiver, text: arrives }] : []),
    ...(typeof inputs === "object" ? [{ label: "It is on", text: say`with ${assumptionsInWords(inputs)}` }] : []),
    ...(now && former ? [{ label: "Kubernetes", text: say`goes from ${code(former)} to ${code(now)}` }] : []),
    ...(diagnosis.row ? [diagnosis.row] : []),
    ...(diagnosis.doubt ? [{ label: "Not proven", text: say`as ${diagnosis.doubt}` }] : []),
    ...(diagnosis.effect === "unproven"
      ? [{ label: "Not proven", text: say`with the chart. ${diagnosed.unchecked?.reason.replace(/\.$/, "") ?? ""}` }]
      : []),
  ];
}

/** No line of the repository shows a value that the command line or its environment gives. */
export function outsideInputsOf({ target, diagnosis }: Occurrence, deployments: readonly Deployment[]): JourneyRow[] {
  const { environment } = deployments.find(({ files }) => files === target.files) ?? {};
  if (!environment?.variables && !environment?.exported && !environment?.plan) return [];
  const places = placesBehind(diagnosis.hypothesis.subject);
  const files = new Files(target.files.workspace);
  return blocksAt(target.files, target.resource.rootFolder)
    .filter(({ type, header }) => type === "variable" && places.has(spanKey(header)))
    .flatMap(({ labels: [name = ""] }) => outsideSourceOf(name, files, environment) ?? [])
    .map((source) => ({ label: "It comes from", text: [code(source)] }));
}

export function methodOf({ diagnosed, diagnosis: { failure } }: Occurrence): string {
  if (failure?.stage === "evaluate") return "evaluating the code as Terraform does";
  return failure?.stage === "plan"
    ? `reading the arguments as ${diagnosed.syncedBy ?? "the provider"} does`
    : diagnosed.method;
}
