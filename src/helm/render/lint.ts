import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Chart } from "../chart.ts";
import type { RenderFailure } from "../model.ts";
import { renderFailureOf } from "../render-failure.ts";
import { copyChart, privateFolder } from "./staged-chart.ts";

/** The providers give the linter no cluster, and the Helm in them falls back to this version. */
export const LINT_KUBE_VERSION = "1.20.0";

/** What the providers' linter shows a chart. No flag of helm's can ask for an empty namespace. */
export const LINT_RELEASE = { name: "test-release", namespace: "" };

const MESSAGE_START = /^(?=\[(?:INFO|WARNING|ERROR)\] )/m;
const ERROR = /^\[ERROR\] (.*?): (.*)$/s;

/** Helm 3.15 has no limits on size. */
const NEWER_THAN_PROVIDER_2 = /decompressed chart|is larger than the maximum file size/;

/** Lends a copy of the chart that is safe to lint, and that helm sees as the providers do. */
export async function withLintCopy<Result>(chart: Chart, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = privateFolder();
  try {
    copyChart(chart, folder);
    // The linter fetches the URLs and reads the files that this schema names, even with --skip-schema-validation.
    await rm(join(folder, "values.schema.json"), { recursive: true, force: true });
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The errors in what a failed `helm lint` of `folder` printed. Warnings do not stop the providers. */
export function lintFailuresOf(
  { stdout, stderr }: { readonly stdout: string; readonly stderr: string },
  folder: string,
  chartName: string,
): RenderFailure[] {
  const errors = stdout
    .replaceAll(folder, () => chartName)
    .split(MESSAGE_START)
    .map((message) => ERROR.exec(message))
    .filter((match) => match !== null);
  if (errors.length === 0) return [renderFailureOf(stderr)];
  return errors
    .filter(([message]) => !NEWER_THAN_PROVIDER_2.test(message))
    .map(([, place = "", text = ""]): RenderFailure => {
      // This place stands for the render as a whole, whose error names its own template.
      if (place === "templates/" || place === "") return renderFailureOf(text);
      const { message } = renderFailureOf(`${place}: ${text}`);
      if (!place.startsWith("templates/")) return { kind: "chart", message };
      const kind = text.startsWith("unable to parse YAML") ? "yaml" : "chart";
      return { kind, message, template: `${chartName}/${place}` };
    });
}
