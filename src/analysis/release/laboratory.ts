import type { Chart } from "../../helm/chart.ts";
import type { Render, RenderedObject } from "../../helm/model.ts";
import { checkValuesSchema } from "../../helm/schema.ts";
import { computeValues } from "../../helm/values.ts";
import { checkObject } from "../../kubernetes/check-object.ts";
import { doesHarm, type Problem } from "../../kubernetes/problem.ts";
import { LIMITS } from "../../limits.ts";
import type { Difference } from "../../rules/rule.ts";
import type { Value } from "../../value/value.ts";
import type { Context } from "../context.ts";
import { type Draft, patched } from "../draft.ts";
import type { Release } from "./arguments.ts";
import { type Obstacle, objectObstacle, renderObstacle, schemaObstacle } from "./obstacle.ts";
import { ReleaseSchemas } from "./release-schemas.ts";
import { fieldKey, renderDifferences } from "./render-differences.ts";
import { FIRST_STAND_INS, type StandIns, withStandIns } from "./stand-ins.ts";

/** What an install would run into with one draft. */
export interface Trial {
  readonly draft: Draft;
  readonly standIns: StandIns;
  /** With their unknowns. */
  readonly values: Value;
  /** Absent if the chart did not render. */
  readonly objects?: readonly RenderedObject[];
  readonly obstacles: readonly Obstacle[];
}

/** Runs the experiments on one release. */
export class Laboratory {
  readonly release: Release;
  readonly chart: Chart;
  readonly schemas: ReleaseSchemas;
  /** Why the chart's schema could not be used, if so. */
  unusableSchema: string | undefined;
  readonly #context: Context;
  readonly #problemsByText = new Map<string, readonly Problem[]>();
  #experiments = 0;

  constructor(release: Release, chart: Chart, rootFolder: string, context: Context) {
    this.release = release;
    this.chart = chart;
    this.schemas = new ReleaseSchemas(chart, rootFolder, context);
    this.#context = context;
  }

  get isExhausted(): boolean {
    return this.#experiments > LIMITS.experimentsPerRelease;
  }

  /** Undefined if the provider cannot compute the draft's values, or the release has had its share of experiments. */
  async trial(draft: Draft, standIns: StandIns = FIRST_STAND_INS): Promise<Trial | undefined> {
    const computed = computeValues(draft.input, this.release.majors[0]);
    if (!computed.ok || this.isExhausted) return undefined;
    this.#experiments += 1;
    const values = patched(computed.values, draft.patches);
    const [render, refused] = await Promise.all([this.render(values, standIns), this.#schemaObstacles(values)]);
    if (!render.ok) return { draft, standIns, values, obstacles: [...refused, renderObstacle(render.failure)] };
    const objects = render.objects.filter((object) => this.#isInstalled(object));
    return { draft, standIns, values, objects, obstacles: [...refused, ...(await this.#objectObstacles(objects))] };
  }

  render(values: Value, standIns: StandIns, again = false): Promise<Render> {
    const { version: kubeVersion, apiVersions } = this.#context.config.kubernetes;
    const { name, namespace } = this.release;
    const request = { chart: this.chart.files, name, namespace, kubeVersion, apiVersions };
    return this.#context.renders.render({ ...request, values: withStandIns(values, this.chart, standIns) }, again);
  }

  /** The fields in which two rendered trials differ, less those that differ in any two renders. */
  async differences(written: Trial, mended: Trial): Promise<Difference[]> {
    const all = renderDifferences(written.objects ?? [], mended.objects ?? []);
    if (all.length === 0) return all;
    const again = await this.render(written.values, written.standIns, true);
    const repeated = again.ok ? again.objects.filter((object) => this.#isInstalled(object)) : [];
    const random = new Set(renderDifferences(written.objects ?? [], repeated).map(fieldKey));
    return all.filter((difference) => !random.has(fieldKey(difference)));
  }

  #isInstalled({ hooks }: RenderedObject): boolean {
    return hooks.length === 0 || (this.release.runsHooks && hooks.some((hook) => hook.endsWith("-install")));
  }

  /** If the provider is not settled, a problem must hold under each. */
  async #schemaObstacles(values: Value): Promise<Obstacle[]> {
    let kept: Obstacle[] | undefined;
    for (const major of this.release.majors) {
      const { problems, unusable } = await checkValuesSchema(this.chart, values, major);
      this.unusableSchema ??= unusable;
      const found = problems.map(schemaObstacle);
      kept = kept?.filter(({ key }) => found.some((other) => other.key === key)) ?? found;
      if (kept.length === 0) break;
    }
    return kept ?? [];
  }

  async #objectObstacles(objects: readonly RenderedObject[]): Promise<Obstacle[]> {
    const checked = objects.filter(({ kind }) => kind !== "CustomResourceDefinition");
    const schemas = await this.schemas.for(objects);
    const sender = this.release.majors[0] === 2 ? "helm2" : "helm3";
    return checked.flatMap((object) => {
      const problems =
        this.#problemsByText.get(object.text) ?? checkObject(object.body, schemas, { sender }).filter(doesHarm);
      this.#problemsByText.set(object.text, problems);
      return problems.map((problem) => objectObstacle(object, problem));
    });
  }
}
