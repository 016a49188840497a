import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../helm/chart.ts";
import { unlessInvalid } from "../../helm/chart-node.ts";
import { dependsOnDefaults, installed } from "../../helm/coalesce.ts";
import type { Render, RenderedObject } from "../../helm/model.ts";
import { TOO_SLOW } from "../../helm/schema/validate.ts";
import { checkValuesSchema } from "../../helm/schema.ts";
import { DNS_LABEL, DNS_NAME, type Format } from "../../kubernetes/api-server/formats.ts";
import { LimitError } from "../../limits.ts";
import { type Phrase, plainText, say } from "../../report/phrase.ts";
import type { EmbeddedHelm } from "../../terraform/provider-table.ts";
import type { Value } from "../../value/value.ts";
import { countOf, type Failure, notProven, type Simulation, type Subject, type Unchecked } from "../model.ts";
import type { Context, Target } from "../target.ts";
import { Admitter } from "./admit.ts";
import type { Release } from "./arguments.ts";
import type { OwnChart } from "./chart-lines.ts";
import { schemaFailure, templateFailure } from "./failures.ts";
import { LONGEST_NAME } from "./plan.ts";
import type { Carry } from "./reused-values.ts";
import { LEFT_OUT, type StandIns, settledStandIns, withStandIns } from "./stand-ins.ts";
import { oldCrdFiles } from "./unserved.ts";
import { Upgrade } from "./upgrade.ts";

export type Installed = Pick<Simulation, "failures" | "objects" | "again" | "unchecked" | "outsideKinds">;

/** What helmproof cannot know, and takes to be so unless an experiment says otherwise. */
export interface Assumptions {
  readonly standIns: StandIns;
  readonly helm: EmbeddedHelm;
  readonly kubeVersion?: string;
  readonly apiVersions: readonly string[];
  readonly isUpgrade?: boolean;
  /** Adds what an upgrade takes over from the last release. */
  readonly carry?: Carry;
  /** Asks for a second, independent render, in which whatever is random differs. */
  readonly again?: boolean;
}

type Started = ReadonlyMap<EmbeddedHelm, Promise<Render>>;

export const DEPENDS_ON_PROVIDER = say`the provider's releases merge nulls differently, and no lock file settles the release`;

/** What Helm does with a release's values: the `schema`, `render` and `admit` stages. */
export class Installer {
  readonly release: Release;
  readonly chart: Chart;
  readonly target: Target;
  /** Present if the chart is a folder of the repository. */
  readonly own: OwnChart | undefined;
  readonly #context: Context;
  readonly #admitter: Admitter;
  readonly #upgrade: Upgrade | undefined;
  #hasRendered = false;
  #withStandIns: Promise<Render> | undefined;
  #underOtherHelms: Promise<Unchecked | undefined> | undefined;
  #assumptions: Promise<Assumptions> | undefined;

  constructor(
    release: Release,
    chart: Chart,
    folder: string | undefined,
    target: Target,
    context: Context,
    readonly base?: Subject,
  ) {
    this.own = folder === undefined ? undefined : { chart, folder, files: target.files };
    this.release = release;
    this.chart = chart;
    this.target = target;
    this.#context = context;
    this.#admitter = new Admitter(this, context);
    this.#upgrade = base && release.isUpdate && !release.templating ? new Upgrade(this) : undefined;
  }

  /** Settled with the first values, so that all experiments on the release share them. */
  assumptions(values: Value): Promise<Assumptions> {
    const { apiVersions } = this.#context.config.kubernetes;
    const kubeVersion = this.release.templating?.capabilities.kubeVersion ?? this.target.kubeVersion?.text;
    const [helm] = this.release.helms;
    const settle = async (): Promise<Assumptions> => {
      const given = { helm, kubeVersion, apiVersions, ...(await this.#upgrade?.assumptions(values)) };
      const failureWith = async (standIns: StandIns): Promise<Failure | undefined> => {
        const render = await this.#render(values, { standIns, ...given });
        return render.ok ? undefined : templateFailure(render.failure, this.chart);
      };
      return { standIns: await settledStandIns(values, failureWith), ...given };
    };
    this.#assumptions ??= settle();
    return this.#assumptions;
  }

  async install(values: Value, otherwise?: Partial<Assumptions>): Promise<Installed> {
    const installed = await this.#install(values, otherwise);
    if (otherwise || !this.#upgrade) return installed;
    return { ...installed, failures: await this.#upgrade.failures(values, installed) };
  }

  async #install(values: Value, otherwise?: Partial<Assumptions>, started?: Promise<Render>): Promise<Installed> {
    const assumptions = { ...(await this.assumptions(values)), ...otherwise };
    const [render, others, schema] = await Promise.all([
      started ?? this.#render(values, assumptions),
      otherwise ? undefined : this.#startOtherHelms(values, assumptions),
      // Helm starts first, so that this runs beside it.
      setImmediate().then(() => this.#checkSchema(assumptions.carry?.(values) ?? values, assumptions.helm)),
    ]);
    if (!render.ok) {
      const { failure } = render;
      const code = failure.kind === "limit" ? "limit" : "render-failed";
      return failure.kind === "limit" || failure.kind === "unread"
        ? { failures: schema.failures, unchecked: { code, reason: failure.message } }
        : { failures: [...schema.failures, templateFailure(failure, this.chart, this.own)] };
    }
    const objects = this.#thatRun(render.objects);
    const admitted = await this.#admitter.admit([...oldCrdFiles(this, values, assumptions.helm), ...objects], values);
    const failures = [...schema.failures, ...admitted.failures];
    const unseen = async () =>
      (await this.#stopWithStandIns(values, assumptions)) ?? this.#failureUnderOtherHelms(values, failures, others);
    return {
      failures,
      objects,
      again: async () => {
        const second = await this.#render(values, { ...assumptions, again: true });
        return second.ok ? this.#thatRun(second.objects) : undefined;
      },
      unchecked: schema.unchecked ?? (otherwise ? undefined : await unseen()) ?? admitted.unchecked,
      outsideKinds: this.#admitter.outsideKinds,
    };
  }

  /** The first thing that the linter refuses. An install checks the schema too, so that counts only for other values. */
  async lint(values: Value, withSchema: boolean): Promise<Failure | undefined> {
    const helms = [this.release.helms[0], ...this.helmsThatDiffer(values)];
    const refusals = await Promise.all(helms.map((helm) => this.#lint(values, withSchema, helm)));
    const refused = refusals.find((each) => each !== undefined);
    return refused && refusals.includes(undefined) ? { ...refused, doubt: DEPENDS_ON_PROVIDER } : refused;
  }

  /** Of the other Helms that the provider may hold, one for each other result that merging these values has. */
  helmsThatDiffer(values: Value): EmbeddedHelm[] {
    const [{ helms }, { root }] = [this.release, this.chart];
    if (helms.length === 1 || !dependsOnDefaults(root, values)) return [];
    const merged = unlessInvalid(() => helms.map((helm) => installed(root, values, helm).values)) ?? [];
    const isNew = (index: number) => !merged.slice(0, index).some((each) => isDeepStrictEqual(each, merged[index]));
    return helms.filter((_, index) => index > 0 && isNew(index));
  }

  async #lint(values: Value, withSchema: boolean, helm: EmbeddedHelm): Promise<Failure | undefined> {
    const { standIns } = await this.assumptions(values);
    const request = {
      chart: this.chart.files,
      name: "",
      namespace: "",
      helm,
      values: withStandIns(values, this.chart, standIns),
    };
    const [refused] = await this.#context.renders.lint(request);
    if (refused?.kind === "limit" || refused?.kind === "unread") throw new LimitError(refused.message);
    if (refused) return templateFailure(refused, this.chart);
    return withSchema ? (await this.#checkSchema(values, helm)).failures[0] : undefined;
  }

  #render(given: Value, { standIns, again, carry, ...cluster }: Assumptions): Promise<Render> {
    const values = carry?.(given) ?? given;
    // One that the provider refuses is a failure of its own, and must not make more in every object.
    const name = usable(this.release.name, DNS_NAME, LONGEST_NAME) ?? "release";
    const namespace = usable(this.release.namespace, DNS_LABEL) ?? "default";
    const request = { chart: this.chart.files, name, namespace, ...cluster, ...this.release.templating?.capabilities };
    return this.#context.renders.render({ ...request, values: withStandIns(values, this.chart, standIns) }, again);
  }

  /** A chart that renders only with an unknown left out may well stop for the value that it will get. */
  async #stopWithStandIns(values: Value, assumptions: Assumptions): Promise<Unchecked | undefined> {
    const given = new Map([...assumptions.standIns].filter(([, choice]) => choice !== LEFT_OUT));
    if (given.size === assumptions.standIns.size) return undefined;
    this.#withStandIns ??= this.#render(values, { ...assumptions, standIns: given });
    const render = await this.#withStandIns;
    const doubt = say`it depends on a value that is known only at apply`;
    return render.ok ? undefined : unproven(templateFailure(render.failure, this.chart), doubt);
  }

  /** Nearly every release renders at once, and then needs these too. So they run beside its first render. */
  async #startOtherHelms(values: Value, assumptions: Assumptions): Promise<Started | undefined> {
    if (this.#hasRendered) return undefined;
    this.#hasRendered = true;
    const helms = this.helmsThatDiffer(values);
    const started = new Map(helms.map((helm) => [helm, this.#render(values, { ...assumptions, helm })]));
    // An error counts only where the render is awaited.
    void Promise.allSettled(started.values());
    return started;
  }

  /** Asked once, with the first values that render, since no experiment changes the provider. */
  #failureUnderOtherHelms(
    values: Value,
    failures: readonly Failure[],
    started?: Started,
  ): Promise<Unchecked | undefined> {
    const search = async (): Promise<Unchecked | undefined> => {
      for (const helm of this.helmsThatDiffer(values)) {
        const other = await this.#install(values, { helm }, started?.get(helm));
        const failure = other.failures.find((each) => countOf({ failures }, each) === 0);
        const doubt = this.release.templating?.otherHelm?.doubt ?? DEPENDS_ON_PROVIDER;
        if (failure || other.unchecked) return failure ? unproven(failure, doubt) : other.unchecked;
      }
      return undefined;
    };
    this.#underOtherHelms ??= search();
    return this.#underOtherHelms;
  }

  #thatRun(objects: readonly RenderedObject[]): RenderedObject[] {
    return objects.filter(({ hooks }) => hooks.length === 0 || this.release.runsHooks);
  }

  /** If the provider's major is not settled, a failure must hold under provider 2 as well. */
  async #checkSchema(values: Value, helm: EmbeddedHelm): Promise<{ failures: Failure[]; unchecked?: Unchecked }> {
    let kept: Failure[] | undefined;
    let reason: string | undefined;
    for (const each of this.release.majors.length > 1 ? new Set([helm, "3.15"] as const) : [helm]) {
      const { problems, unusable } = await checkValuesSchema(this.chart, values, each);
      if (unusable?.endsWith(TOO_SLOW)) this.#context.renders.troubledCharts.add(this.chart.files.digest);
      reason ??= unusable && `The chart's values.schema.json was not checked: ${unusable}.`;
      const found = problems.map(schemaFailure);
      kept = kept?.filter(({ key }) => found.some((other) => other.key === key)) ?? found;
      if (kept.length === 0) break;
    }
    return { failures: kept ?? [], unchecked: reason ? { code: "schema-unknown", reason } : undefined };
  }
}

function unproven({ stage, refusal }: Failure, doubt: Phrase): Unchecked {
  const what = refusal ? `${refusal.label} ${plainText(refusal.text)}` : "The apply may fail";
  const code = stage === "render" ? "render-failed" : "unexplained-problem";
  return { code, reason: notProven(what, doubt) };
}

function usable(name: string, format: Format, longest = name.length): string | undefined {
  return name.length <= longest && format.accepts(name) ? name : undefined;
}
