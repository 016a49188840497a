import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import pLimit from "p-limit";
import { apisServedBy } from "../../built-in-apis.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { YamlError } from "../../yaml/error.ts";
import { type Chart, loadChart } from "../chart.ts";
import { allNodes, ChartYamlError, keptIfInvalid, unlessInvalid } from "../chart-node.ts";
import { ChartError } from "../chart-tree.ts";
import { enabledPart, USUAL_HELM } from "../coalesce.ts";
import type { Render, RenderedObject, RenderFailure, RenderRequest } from "../model.ts";
import { renderFailureOf } from "../render-failure.ts";
import { asksForApis } from "./capabilities.ts";
import { type Confinement, type Outcome, runConfined } from "./confine.ts";
import { stdinOf } from "./input.ts";
import { LINT_KUBE_VERSION, LINT_RELEASE, lintFailuresOf, withLintCopy } from "./lint.ts";
import { renderedObjectsOf } from "./rendered-objects.ts";
import { stagedChart } from "./staged-chart.ts";

/** The server that the schemas in data/kubernetes.json were read from. */
const DEFAULT_KUBE_VERSION = "1.34.3";

/** helm would fetch the URLs and read the files that a schema names. schema.ts checks it instead. */
const COMMON_FLAGS = ["--skip-schema-validation", "--values=-"];

/** Renders charts with real helm, as many at a time as there are processors. */
export class Renderer {
  readonly #binary: string;
  readonly #limits: Confinement;
  readonly #slot = pLimit(availableParallelism());
  readonly #lastObjects = new WeakMap<Chart, WeakRef<RenderedObject[]>>();

  constructor(binary: string, limits: Confinement = LIMITS) {
    this.#binary = binary;
    this.#limits = limits;
  }

  /** Whatever is wrong with the chart or the values comes back as a failure. */
  async render(request: RenderRequest): Promise<Render> {
    try {
      const chart = await loadChart(request.chart).catch(keptIfInvalid);
      if (chart instanceof ChartYamlError) return { ok: false, failure: await this.#refusal(request, chart) };
      const apis = apisFor(chart, request);
      const apiCount = !request.asksNoCluster && asksForApis(chart, request.values) ? apis.length : undefined;
      const [flags, stdin] = [templateFlags(request, apis), stdinOf(chart.root, request, "template", apiCount)];
      const outcome = await this.#slot(async () => this.#run([...flags, "--", await stagedChart(chart)], stdin));
      if (outcome.kind === "done") return { ok: true, objects: this.#objectsOf(chart, outcome.stdout) };
      return { ok: false, failure: outcome.kind === "limit" ? outcome : renderFailureOf(outcome.stderr) };
    } catch (error) {
      return { ok: false, failure: failureOf(error) };
    }
  }

  /**
   * What stops a plan with `lint = true`, apart from the chart's schema. The providers give the linter only the chart
   * and the values, so the release and the cluster have no bearing. A failure of kind `limit` proves nothing.
   */
  async lint(request: RenderRequest): Promise<RenderFailure[]> {
    try {
      const chart = await loadChart(request.chart);
      const stdin = stdinOf(chart.root, { ...request, ...LINT_RELEASE }, "lint");
      return await this.#slot(() =>
        withLintCopy(chart, async (folder) => {
          const flags = [`--kube-version=${LINT_KUBE_VERSION}`, ...COMMON_FLAGS];
          const outcome = await this.#run(["lint", ...flags, "--", resolve(folder)], stdin);
          if (outcome.kind === "done") return [];
          return outcome.kind === "limit" ? [outcome] : lintFailuresOf(outcome, folder, chart.name);
        }),
      );
    } catch (error) {
      return [failureOf(error)];
    }
  }

  /** Helm's own words about a chart that helmproof cannot load. Should helm load it, they prove nothing. */
  async #refusal({ chart }: RenderRequest, error: ChartYamlError): Promise<RenderFailure> {
    const outcome = await this.#slot(() => this.#run(["show", "chart", "--", resolve(chart.path)], ""));
    return outcome.kind === "failed" ? renderFailureOf(outcome.stderr) : failureOf(error);
  }

  #objectsOf(chart: Chart, output: Buffer): RenderedObject[] {
    const objects = renderedObjectsOf(output, this.#lastObjects.get(chart)?.deref());
    this.#lastObjects.set(chart, new WeakRef(objects));
    return objects;
  }

  #run(words: readonly string[], stdin: string): Promise<Outcome> {
    return runConfined([this.#binary, ...words], stdin, this.#limits);
  }
}

/** Any other error is a failure of helmproof's own, and says nothing about the chart. */
function failureOf(error: unknown): RenderFailure {
  if (error instanceof LimitError) return { kind: "limit", message: error.message };
  if (error instanceof ChartError) return { kind: "unread", message: error.message };
  if (error instanceof YamlError)
    return { kind: "unread", message: "helmproof cannot read the YAML that helm printed." };
  throw error;
}

/** Each flag is one word with its value, so that no input is ever read as a flag. None holds a part of the release. */
function templateFlags(request: RenderRequest, apis: readonly string[]): string[] {
  const { kubeVersion = DEFAULT_KUBE_VERSION } = request;
  if (kubeVersion.includes("\0")) throw new ChartError("The Kubernetes version holds a NUL character.");
  const words = [
    "template",
    `--kube-version=${kubeVersion}`,
    `--api-versions=${apis.join(",")}`,
    "--skip-tests",
    ...(request.isUpgrade ? ["--is-upgrade"] : []),
    ...COMMON_FLAGS,
  ];
  if (Buffer.byteLength(words.join(" ")) > LIMITS.renderArgumentBytes) {
    throw new LimitError(`The flags for helm take more than ${LIMITS.renderArgumentBytes} bytes.`);
  }
  return words;
}

function apisFor(chart: Chart, request: RenderRequest): string[] {
  const { kubeVersion = DEFAULT_KUBE_VERSION, apiVersions = [] } = request;
  const all = request.asksNoCluster
    ? apiVersions
    : [...apisServedBy(kubeVersion), ...apiVersions, ...(unlessInvalid(() => crdApiVersions(chart, request)) ?? [])];
  return [...new Set(all)].filter((api) => /^[\w./-]+$/.test(api));
}

/** An install creates the CRDs in crds/ before it renders, so templates can see their APIs. */
function crdApiVersions({ root }: Chart, { values, helm = USUAL_HELM }: RenderRequest): string[] {
  const subchartsHaveCrds = root.children.flatMap(allNodes).some((node) => node.crds().length > 0);
  return (subchartsHaveCrds ? allNodes(enabledPart(root, values, helm)) : [root])
    .flatMap((node) => node.crds())
    .flatMap(({ group, kind, versions }) =>
      versions.flatMap((each) => [`${group}/${each}`, `${group}/${each}/${kind}`]),
    );
}
