import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import type { Chart } from "./chart.ts";
import type { RenderFailure } from "./model.ts";
import { checkNotIgnored, PRELUDE, preludePath } from "./prelude.ts";
import { renderFailureOf } from "./render-failure.ts";
import { privateFolder } from "./staged-chart.ts";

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
  const prelude = preludePath(chart.root);
  checkNotIgnored(prelude, chart.root);
  const folder = privateFolder();
  try {
    for (const [path, read] of [...chart.root.tree, [prelude, () => PRELUDE] as const]) {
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
