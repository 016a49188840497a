import { type Phrase, say } from "../report/phrase.ts";
import { countOf, type Simulation } from "../resources/model.ts";
import { type Patch, replaceWith } from "../resources/patch.ts";
import { type Loss, lossFailure, lostByDestroying, lostByUpdating, type Route } from "../resources/stages/losses.ts";
import { IGNORED, planOf, preventedReplacement } from "../resources/stages/update.ts";
import { hypothesesForCause } from "../rules/registry.ts";
import type { Cause, RuleContext } from "../rules/rule.ts";
import { isKnown, isMarker } from "../value/unknown.ts";
import type { Value } from "../value/value.ts";
import { Bisection } from "./bisect.ts";
import { editedChartLine } from "./chart-edit.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { Search } from "./search.ts";

const BECAUSE: Record<Route, Phrase> = {
  "left-out": say`the update no longer has it`,
  replaced: say`Terraform destroys the resource, and creates it anew`,
  deleted: say`Terraform destroys a resource that the code no longer has`,
  "switched-off": say`Terraform destroys an instance that is no longer asked for`,
  renamed: say`Terraform destroys the resource at its old address. To create this one meanwhile may fail too`,
};

/** What an update or a replacement deletes, with a diagnosis for each cause. */
export async function explainLosses(search: Search): Promise<Diagnosis[]> {
  const { subject, base, asWritten } = search;
  const was = subject.base?.target;
  if (!was || !subject.owner || !base?.objects) return [];
  const { action, forcedBy, ignoresAChange, doubt } = await planOf(subject);
  if (preventedReplacement(subject.target).length > 0) return [];
  if (action === "replace") {
    const near = { path: [], value: search.context.root };
    const cause: Cause = forcedBy ? { kind: "value", node: { path: [], value: forcedBy } } : { kind: "missing", near };
    return diagnosesOfLoss(lostByDestroying(base.objects, was), "replaced", cause, search.context, doubt);
  }
  // A fault that stops the chart hides what its fix will delete.
  const start = asWritten.objects ? asWritten : search.current;
  if (action !== "update" || !start.objects || lostByUpdating(base.objects, start.objects, was).length === 0) return [];

  const watched = new LossSearch(search, start);
  const causes = await causesOf(watched);
  const open = ignoresAChange ? IGNORED : doubt;
  return causes.flatMap(({ losses, cause }) => diagnosesOfLoss(losses, "left-out", cause, watched.context, open));
}

/** None if nothing is lost. */
export function diagnosesOfLoss(
  losses: readonly Loss[],
  route: Route,
  cause: Cause,
  context: RuleContext,
  doubt: Phrase | undefined,
): Diagnosis[] {
  if (losses.length === 0) return [];
  const because = losses.every(({ isShrunk }) => isShrunk) ? say`its retention policy says so` : BECAUSE[route];
  return hypothesesForCause(lossFailure(losses, route), cause, context).map((hypothesis) => ({
    hypothesis,
    effect: "destroys",
    losses,
    doubt,
    row: { label: "Because", text: because },
    failure: { kind: "loss", stage: "update", isSilent: true },
  }));
}

/** A search whose only failures are losses, so that bisection finds the value behind each. */
class LossSearch extends Search {
  readonly #search: Search;
  readonly #isPatched: boolean;

  constructor(search: Search, start: Simulation) {
    super(search.subject, search.asWritten, search.base, []);
    this.#search = search;
    this.#isPatched = start !== search.asWritten;
    this.current = this.#withLosses(start);
  }

  override async simulate(patches: readonly Patch[]): Promise<Simulation> {
    return this.#withLosses(await (this.#isPatched ? this.#search : this.subject).simulate(patches));
  }

  #withLosses(simulation: Simulation): Simulation {
    const [before, was] = [this.base?.objects, this.subject.base?.target];
    const losses = before && was && simulation.objects ? lostByUpdating(before, simulation.objects, was) : [];
    return { ...simulation, failures: losses.map((loss) => lossFailure([loss], "left-out")) };
  }
}

/** What is lost with the base's values too is the chart's doing. What only an unknown brings about is not proven. */
async function causesOf(search: LossSearch): Promise<{ losses: Loss[]; cause: Cause }[]> {
  const { base, current, subject } = search;
  const lossesIn = (failures: Simulation["failures"]) => failures.flatMap((f) => (f.kind === "loss" ? f.losses : []));
  const withOldValues = base?.values && (await search.simulate(replaceWith([], base.values)));
  const isNewChart = base?.chart?.files.digest !== current.chart?.files.digest;
  const ofChart = (losses: Loss[]): { losses: Loss[]; cause: Cause } => {
    const span = editedChartLine(subject, losses[0]?.template ?? "");
    return { losses, cause: span ? { kind: "template", span } : { kind: "upgrade" } };
  };
  const byChart = current.failures.filter((each) => isNewChart && withOldValues && countOf(withOldValues, each) > 0);
  const found = byChart.length > 0 ? [ofChart(lossesIn(byChart))] : [];

  const bisection = new Bisection(search);
  for (let open = current.failures.filter((each) => !byChart.includes(each)); open[0]; ) {
    const [failure] = open;
    const { cause, patches } = await bisection.causeOf(failure);
    const without = patches && (await search.simulate(patches));
    const others = open.filter((each) => each.key !== failure.key && without && countOf(without, each) > 0);
    const losses = lossesIn(open.filter((each) => !others.includes(each)));
    const isCertain = [current, base].every((side) => side?.values && isKnown(side.values));
    if (cause.kind === "removed" ? !hasOpenDocument(current) : patches) found.push({ losses, cause });
    else if (cause.kind === "upgrade" && !withOldValues?.objects) found.push(ofChart(losses));
    else if (isCertain && !hasOpenDocument(current)) found.push({ losses, cause });
    open = others;
  }
  return found;
}

/** A value that seems to be taken away may have moved into it. */
function hasOpenDocument({ input, unchecked }: Simulation): boolean {
  const isOpen = (document: Value): boolean =>
    document.kind === "unknown" || (document.kind === "string" && hasMarkerLine(document.value));
  return input.documents.some(isOpen) || unchecked?.code === "values-unknown";
}

function hasMarkerLine(text: string): boolean {
  return text.split("\n").some((line) => isMarker(line.trim()));
}
