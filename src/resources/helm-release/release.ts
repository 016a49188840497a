import { digestOf } from "../../digest.ts";
import type { Chart } from "../../helm/chart.ts";
import { ChartYamlError, keptIfInvalid } from "../../helm/chart-node.ts";
import type { ValuesInput } from "../../helm/model.ts";
import { computeValues } from "../../helm/values.ts";
import { once } from "../../memo.ts";
import type { Phrase } from "../../report/phrase.ts";
import { object, written } from "../../value/build.ts";
import type { Path, Value } from "../../value/value.ts";
import { inputDigestOf } from "../inputs.ts";
import {
  type Failure,
  type ResourceKind,
  type Simulation,
  type Subject,
  type Traits,
  type Unchecked,
  uncheckedAfter,
} from "../model.ts";
import { type Patch, patchedInput, patchedValues } from "../patch.ts";
import { doubtAboutEvaluation, evaluationOf } from "../stages/evaluation.ts";
import { conflictFailures, type Owner } from "../stages/owners.ts";
import { unreadableFailure } from "../stages/unreadable.ts";
import { preventedReplacement } from "../stages/update.ts";
import { type Context, isSet, knownText, type Target } from "../target.ts";
import { type Release, readRelease } from "./arguments.ts";
import { chartFailures } from "./chart-failures.ts";
import { fileNamedIn } from "./chart-lines.ts";
import { doubtAbout } from "./doubts.ts";
import { experimentFailures } from "./experiment.ts";
import { templateFailure } from "./failures.ts";
import { chartPlaces, type Found, findChartFiles, hasLocalChart, openChart } from "./find-chart.ts";
import { Installer } from "./install.ts";
import { lintFailures } from "./lint.ts";
import { planFailures } from "./plan.ts";
import { recordFailures } from "./record.ts";
import type { Templater } from "./templater.ts";
import { unseenPart } from "./unseen.ts";
import { strandedFailures } from "./unserved.ts";

export const helmRelease: ResourceKind = {
  type: "helm_release",
  open: (target, context, base) => new HelmRelease(target, context, base),
};

const LEFT_OUT: Unchecked = {
  code: "fault-hides-the-rest",
  reason: "Some of its values cannot be read, so the rest was checked without them.",
};

/** With a templater, it is a chart that is only rendered. */
export class HelmRelease implements Subject {
  readonly traits: Traits;
  readonly #context: Context;
  #unfinished = 0;
  readonly #release = once((): Release => this.templater?.release() ?? readRelease(this.target));
  readonly #files = once(() => findChartFiles(this.target, this.#context));
  readonly #installer = once(async (): Promise<Found<Installer>> => {
    if (this.templater?.noChart) return { unchecked: this.templater.noChart };
    const files = await this.#files();
    const chart = files.found ? await openChart(files.found.files, this.#context) : files;
    if (!chart.found) return chart;
    return {
      found: new Installer(this.#release(), chart.found, files.found?.folder, this.target, this.#context, this.base),
    };
  });
  /** No patch changes these. */
  readonly #planned = once(async (): Promise<Failure[]> => {
    const [{ fetched }, chart] = await Promise.all([this.#files(), this.chart()]);
    return [...this.#planFailures(chart), ...chartFailures(this.target, this.#release(), fetched, chart)];
  });
  readonly #input = once(async (): Promise<ValuesInput> => {
    const chart = await this.chart();
    return (chart && this.templater?.inputWith?.(chart)) ?? this.#release().input;
  });
  /** Every experiment on the head compares with the base as it is written. */
  readonly #asWritten = once(() => this.#simulate([]));

  constructor(
    readonly target: Target,
    context: Context,
    readonly base?: Subject,
    readonly templater?: Templater,
  ) {
    this.#context = context;
    this.traits = templater?.traits ?? { isRendered: true, convertsScalars: false };
  }

  async simulate(patches: readonly Patch[]): Promise<Simulation> {
    this.#unfinished += 1;
    const simulation = await (patches.length === 0 ? this.#asWritten() : this.#simulate(patches));
    if (simulation.unchecked?.code !== "limit") this.#unfinished -= 1;
    return simulation;
  }

  get identity(): string {
    const chart = knownText(this.target.resource.arguments.get("chart")?.value);
    return `${chart?.split("/").at(-1)} ${this.#release().name}`;
  }

  get wasCutShort(): boolean {
    return this.#unfinished > 0;
  }

  async #simulate(patches: readonly Patch[]): Promise<Simulation> {
    const { resource } = this.target;
    const release = this.#release();
    const evaluation = evaluationOf(this.target, patches);
    const { found: installer, unchecked: noChart } = await this.#installer();
    const planned = await this.#planned();
    const input = patchedInput(await this.#input(), patches);
    const computed = computeValues(input, release.majors[0]);
    const isLeftOut = patches.some(({ kind }) => kind === "leave-out");
    const early = {
      failures: [...evaluation.failures, ...planned],
      input,
      isIncomplete: isLeftOut || evaluation.unchecked !== undefined || planned.some(({ isSilent }) => isSilent),
      chart: installer?.chart,
      unchecked: noChart ?? LEFT_OUT,
      identity: this.identity,
      method: `computing the values as ${this.traits.syncedBy ?? "the provider"} does`,
    };
    if (!computed.ok)
      return { ...early, failures: [...early.failures, unreadableFailure("read", "read", computed.failure, input)] };

    const values = patchedValues(computed.values, patches);
    // With some values left out, whatever the chart then does may be due to that.
    if (isLeftOut) return { ...early, values };
    const installed = await installer?.install(values).catch(keptIfInvalid);
    if (!installer || !installed || installed instanceof ChartYamlError) {
      const unloadable = await this.#unloadable();
      const failures = [...early.failures, ...unloadable];
      return { ...early, failures, values, chart: undefined, unchecked: noChart ?? uncheckedAfter(installed) };
    }
    const method = `rendering ${installer.chart.name} ${installer.chart.version}`;
    if (this.templater) {
      const { failures, unchecked, ...rest } = await this.templater.outcome(installed, installer.chart, computed);
      const found = { failures: [...early.failures, ...failures], unchecked: unchecked ?? evaluation.unchecked };
      return { ...early, ...rest, ...found, values, method };
    }
    const { objects, unchecked } = installed;
    const later = objects && [
      lintFailures(this.target, input, patches, installer),
      experimentFailures(this.target, release, installer.chart, installed),
      recordFailures(this.target, installer.chart, objects),
      strandedFailures(this, this.#context, { values, chart: installer.chart, failures: installed.failures }),
    ];
    return {
      ...early,
      ...installed,
      failures: [...early.failures, ...installed.failures, ...(await Promise.all(later ?? [])).flat()],
      values,
      unchecked:
        unchecked ?? evaluation.unchecked ?? (objects && unseenPart(resource, release, installer.chart, computed)),
      method,
    };
  }

  #planFailures(chart?: Chart): Failure[] {
    return (
      this.templater?.planFailures(chart) ?? [
        ...planFailures(this.target, this.#release()),
        ...conflictFailures(this.target),
        ...preventedReplacement(this.target),
      ]
    );
  }

  /** Where helmproof cannot load a chart of the repository, helm says whether that is the chart's fault. */
  async #unloadable(): Promise<Failure[]> {
    const { files: chart, folder } = (await this.#files()).found ?? {};
    if (!chart || folder === undefined) return [];
    const values = object([], written(this.target.resource.block.header));
    const render = await this.#context.renders.render({ chart, name: "release", namespace: "default", values });
    const span = render.ok ? undefined : fileNamedIn(render.failure.message, { folder, files: this.target.files });
    return span && !render.ok ? [{ ...templateFailure(render.failure, undefined), source: () => span }] : [];
  }

  async doubt(failure: Failure, simulation: Simulation, knownCause?: Path): Promise<Phrase | undefined> {
    if (failure.evaluation) return doubtAboutEvaluation(failure, knownCause);
    const { found: installer } = await this.#installer();
    return this.templater?.doubt?.(failure) ?? (installer && doubtAbout(failure, simulation, knownCause, installer));
  }

  read(): Value | undefined {
    const { input, majors } = this.#release();
    const computed = computeValues(input, majors[0]);
    return computed.ok ? computed.values : undefined;
  }

  async chart(): Promise<Chart | undefined> {
    return (await this.#installer()).found?.chart;
  }

  get owner(): Owner | undefined {
    if (this.templater) return undefined;
    const [{ name, namespace }, { resource }] = [this.#release(), this.target];
    const release = { name, adopts: isSet(resource, "upgrade_install") };
    return {
      namespace,
      makesNamespace: isSet(resource, "create_namespace"),
      adopts: isSet(resource, "take_ownership"),
      release,
    };
  }

  get chartPlaces(): string[] {
    return chartPlaces(this.target);
  }

  get localChart(): Subject["localChart"] {
    return hasLocalChart(this.target) ? () => this.chartDigest() : undefined;
  }

  async chartDigest(): Promise<string | undefined> {
    return (await this.#files()).found?.files.digest;
  }

  /** All that a verdict depends on, with no YAML read. Undefined for a chart with a secret: a digest can be searched for. */
  async digest(): Promise<string | undefined> {
    const { found: chart } = await this.#files();
    if (!chart || chart.holdsPrivateFile || this.#planFailures().length > 0) return undefined;
    return digestOf([
      { ...this.#release(), input: undefined },
      inputDigestOf(this.target),
      [chart.files.digest, chart.files.isBehindImageIndex, chart.folder !== undefined, chart.unfetched],
      this.#context.config.kubernetes,
    ]);
  }
}
