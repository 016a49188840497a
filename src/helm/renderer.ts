import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import pLimit from "p-limit";
import { LIMITS, LimitError } from "../limits.ts";
import { once } from "../once.ts";
import { packageFile } from "../package-root.ts";
import { YamlError } from "../yaml/error.ts";
import { loadChart } from "./chart.ts";
import { allNodes, ChartYamlError } from "./chart-node.ts";
import { ChartError } from "./chart-tree.ts";
import { enabledPart } from "./coalesce.ts";
import { type Confinement, runConfined } from "./confine.ts";
import { helmInput } from "./input.ts";
import { LINT_KUBE_VERSION, lintFailuresOf, withLintCopy } from "./lint.ts";
import type { Render, RenderFailure, RenderRequest } from "./model.ts";
import { renderFailureOf } from "./render-failure.ts";
import { renderedObjectsOf } from "./rendered-objects.ts";

/** The server that data/api-versions.json was read from. */
const DEFAULT_KUBE_VERSION = "1.34.3";

const builtInApiVersions = once((): string[] =>
  JSON.parse(readFileSync(packageFile("data/api-versions.json"), "utf8")),
);

/** Renders charts with real helm, as many at a time as there are processors. */
export class Renderer {
  readonly #binary: string;
  readonly #limits: Confinement;
  readonly #slot = pLimit(availableParallelism());

  constructor(binary: string, limits: Confinement = LIMITS) {
    this.#binary = binary;
    this.#limits = limits;
  }

  /** Whatever is wrong with the chart or the values comes back as a failure. */
  async render(request: RenderRequest): Promise<Render> {
    try {
      const { stdin, flags } = helmInput(request.values);
      const command = [this.#binary, ...(await templateArguments(request, flags))];
      const outcome = await this.#slot(() => runConfined(command, stdin, this.#limits));
      if (outcome.kind === "done") return { ok: true, objects: renderedObjectsOf(outcome.stdout) };
      return { ok: false, failure: outcome.kind === "limit" ? outcome : renderFailureOf(outcome.stderr) };
    } catch (error) {
      return { ok: false, failure: failureOf(error) };
    }
  }

  /**
   * What stops a plan with `lint = true`, apart from the chart's schema. The providers give the linter only the chart
   * and the values, so the rest of the request has no bearing. A failure of kind `limit` proves nothing.
   */
  async lint({ chart: files, values }: RenderRequest): Promise<RenderFailure[]> {
    try {
      const chart = await loadChart(files);
      const { stdin, flags } = helmInput(values);
      return await this.#slot(() =>
        withLintCopy(chart, async (folder) => {
          const outcome = await runConfined([this.#binary, ...lintArguments(folder, flags)], stdin, this.#limits);
          if (outcome.kind === "done") return [];
          return outcome.kind === "limit" ? [outcome] : lintFailuresOf(outcome, folder, chart.name);
        }),
      );
    } catch (error) {
      return [failureOf(error)];
    }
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

function lintArguments(folder: string, valueFlags: readonly string[]): string[] {
  const flags = [`--kube-version=${LINT_KUBE_VERSION}`, "--skip-schema-validation", "--values=-", ...valueFlags];
  return withinLimit(["lint", ...flags, "--", resolve(folder)]);
}

/** Each flag is one word with its value, and the rest follows `--`, so that no input is ever read as a flag. */
async function templateArguments(request: RenderRequest, valueFlags: readonly string[]): Promise<string[]> {
  const { chart, name, namespace, kubeVersion = DEFAULT_KUBE_VERSION, apiVersions = [] } = request;
  if (`${name}${namespace}${kubeVersion}`.includes("\0"))
    throw new ChartError("The name or namespace holds a NUL character.");
  const apis = [...builtInApiVersions(), ...apiVersions, ...(await crdApiVersions(request).catch(noneIfInvalid))];
  return withinLimit([
    "template",
    `--namespace=${namespace || "default"}`,
    `--kube-version=${kubeVersion}`,
    `--api-versions=${[...new Set(apis)].filter((api) => /^[\w./-]+$/.test(api)).join(",")}`,
    // helm would fetch the URLs and read the files that a schema names. schema.ts checks it instead.
    "--skip-schema-validation",
    "--skip-tests",
    ...(request.isUpgrade ? ["--is-upgrade"] : []),
    "--values=-",
    ...valueFlags,
    "--",
    name,
    resolve(chart.path),
  ]);
}

function withinLimit(words: string[]): string[] {
  if (Buffer.byteLength(words.join(" ")) > LIMITS.renderArgumentBytes) {
    throw new LimitError(`The flags for helm take more than ${LIMITS.renderArgumentBytes} bytes.`);
  }
  return words;
}

/** An install creates the CRDs in crds/ before it renders, so templates can see their APIs. */
async function crdApiVersions({ chart, values }: RenderRequest): Promise<string[]> {
  const { root } = await loadChart(chart);
  const subchartsHaveCrds = root.children.flatMap(allNodes).some((node) => node.crds().length > 0);
  return (subchartsHaveCrds ? allNodes(enabledPart(root, values)) : [root])
    .flatMap((node) => node.crds())
    .flatMap(({ group, kind, versions }) =>
      versions.flatMap((each) => [`${group}/${each}`, `${group}/${each}/${kind}`]),
    );
}

function noneIfInvalid(error: unknown): string[] {
  if (error instanceof ChartYamlError) return [];
  throw error;
}
