import type { Chart } from "../../helm/chart.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { computeValues } from "../../helm/values.ts";
import { once, oncePer } from "../../once.ts";
import type { Phrase } from "../../report/phrase.ts";
import type { JsonObject, Path, Value } from "../../value/value.ts";
import { DEFINES_A_KIND, defines, definitionIn, groupOf, namesKind } from "../crd-catalogue.ts";
import { evaluationOf } from "../evaluation.ts";
import type { Failure, ObjectType, ResourceKind, Simulation, Subject, Unchecked } from "../model.ts";
import { type Patch, patchedInput, patchedValues } from "../patch.ts";
import { type Context, knownText, type Target } from "../target.ts";
import { unreadableFailure } from "../unreadable.ts";
import { updateFailures } from "../update.ts";
import { type Release, readRelease, unseenPart } from "./arguments.ts";
import { releaseDigest } from "./digest.ts";
import { doubtAbout } from "./doubts.ts";
import { type Found, findChartFiles, hasLocalChart, openChart } from "./find-chart.ts";
import { Installer } from "./install.ts";
import { planFailures } from "./plan.ts";

export const helmRelease: ResourceKind = {
  type: "helm_release",
  open: (target, context, base) => new HelmRelease(target, context, base),
};

const LEFT_OUT: Unchecked = {
  code: "fault-hides-the-rest",
  reason: "Some of its values cannot be read, so the rest was checked without them.",
};

class HelmRelease implements Subject {
  readonly traits = { isRendered: true, convertsScalars: false };
  readonly #context: Context;
  readonly #release = once((): Release => readRelease(this.target));
  readonly #files = once((): Promise<Found<ChartFiles>> => findChartFiles(this.target, this.#context));
  readonly #installer = once(async (): Promise<Found<Installer>> => {
    const files = await this.#files();
    const chart = files.found ? await openChart(files.found) : files;
    const { rootFolder } = this.target.resource;
    return chart.found ? { found: new Installer(this.#release(), chart.found, rootFolder, this.#context) } : chart;
  });
  /** Every experiment on the head compares with the base as it is written. */
  readonly #asWritten = once(() => this.#simulate([]));

  constructor(
    readonly target: Target,
    context: Context,
    readonly base?: Subject,
  ) {
    this.#context = context;
  }

  simulate(patches: readonly Patch[]): Promise<Simulation> {
    return patches.length === 0 ? this.#asWritten() : this.#simulate(patches);
  }

  async #simulate(patches: readonly Patch[]): Promise<Simulation> {
    const { resource } = this.target;
    const release = this.#release();
    const evaluation = evaluationOf(resource, patches);
    const { found: installer, unchecked: noChart } = await this.#installer();
    const planned = planFailures(resource);
    const input = patchedInput(release.input, patches);
    const computed = computeValues(input, release.majors[0]);
    const isLeftOut = patches.some(({ kind }) => kind === "leave-out");
    const early = {
      failures: [...evaluation.failures, ...planned],
      input,
      isIncomplete: isLeftOut || evaluation.unchecked !== undefined || planned.some(({ isSilent }) => isSilent),
      chart: installer?.chart,
      unchecked: noChart ?? LEFT_OUT,
      identity: `${knownText(resource.arguments.get("chart")?.value)?.split("/").at(-1)} ${release.name}`,
      method: "computing the values as the provider does",
    };
    if (!computed.ok)
      return { ...early, failures: [...early.failures, unreadableFailure("read", "read", computed.failure, input)] };

    const values = patchedValues(computed.values, patches);
    // With some values left out, whatever the chart then does may be due to that.
    if (!installer || isLeftOut) return { ...early, values };
    const installed = await installer.install(values);
    const { objects, unchecked } = installed;
    return {
      ...early,
      ...installed,
      failures: [
        ...early.failures,
        ...installed.failures,
        ...(await updateFailures(this.target, this.base, installed)),
      ],
      values,
      unchecked: unchecked ?? evaluation.unchecked ?? (objects && unseenPart(release, computed)),
      method: objects ? `rendering ${installer.chart.name} ${installer.chart.version}` : early.method,
    };
  }

  async doubt(failure: Failure, simulation: Simulation, knownCause?: Path): Promise<Phrase | undefined> {
    const { found: installer } = await this.#installer();
    return installer && doubtAbout(failure, simulation, knownCause, installer);
  }

  read(): Value | undefined {
    const { input, majors } = this.#release();
    const computed = computeValues(input, majors[0]);
    return computed.ok ? computed.values : undefined;
  }

  async chart(): Promise<Chart | undefined> {
    return (await this.#installer()).found?.chart;
  }

  get localChart(): Subject["localChart"] {
    return hasLocalChart(this.target) ? async () => (await this.#files()).found?.digest : undefined;
  }

  async digest(): Promise<string | undefined> {
    const { found } = await this.#files();
    return found && releaseDigest(this.#release(), found, this.target, this.#context);
  }

  /** From the chart's crds/, or else from its templates, which takes a render. */
  async definitionOf({ apiVersion, kind }: ObjectType): Promise<JsonObject | undefined> {
    const chart = await this.chart();
    const shipped = chart?.crd(groupOf(apiVersion), kind);
    if (defines(shipped, apiVersion, kind)) return shipped;
    if (!chart || !definingTemplates(chart).some((text) => namesKind(text, kind) || text.includes(".Files")))
      return undefined;
    return definitionIn((await this.simulate([])).objects ?? [], apiVersion, kind);
  }
}

const definingTemplates = oncePer((chart: Chart) =>
  [...chart.templates().values()].filter((text) => DEFINES_A_KIND.test(text) || /\.Files.*crd/i.test(text)),
);
