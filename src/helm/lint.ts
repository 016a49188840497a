import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import type { Chart } from "./chart.ts";
import type { RenderFailure } from "./model.ts";
import { renderFailureOf } from "./render-failure.ts";

/** The providers give the linter no cluster, and the Helm in them falls back to this version. */
export const LINT_KUBE_VERSION = "1.20.0";

/** The providers lint with an empty namespace, which no flag of helm's can ask for. */
const CLEAR_NAMESPACE = '{{- $_ := set .Release "Namespace" "" -}}';

const MESSAGE_START = /^(?=\[(?:INFO|WARNING|ERROR)\] )/m;
const ERROR = /^\[ERROR\] (.*?): (.*)$/s;

/** Helm 3.15 has no limits on size. */
const NEWER_THAN_PROVIDER_2 = /decompressed chart|is larger than the maximum file size/;

/** Lends a copy of the chart that is safe to lint, and that helm sees as the providers do. */
export async function withLintCopy<Result>(chart: Chart, use: (folder: string) => Promise<Result>): Promise<Result> {
  // The App's analysis is given a temporary folder that is not there yet.
  await mkdir(tmpdir(), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(tmpdir(), "helmproof-lint-"));
  try {
    for (const [path, read] of [...chart.root.tree, [firstTemplate(chart), () => CLEAR_NAMESPACE] as const]) {
      const file = join(folder, path);
      // Helm refuses to load an archive with such a path, and a render says so.
      if (!file.startsWith(folder + sep)) continue;
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, read());
    }
    // The linter fetches the URLs and reads the files that this schema names, even with --skip-schema-validation.
    await rm(join(folder, "values.schema.json"), { recursive: true, force: true });
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Helm renders the deepest template first, and all of them share one `.Release`. */
function firstTemplate(chart: Chart): string {
  const depth = [...chart.templates().keys()].reduce((most, name) => Math.max(most, name.split("/").length), 0);
  return `templates/${"0/".repeat(depth)}namespace.tpl`;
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
