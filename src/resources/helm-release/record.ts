import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Chart } from "../../helm/chart.ts";
import { once, oncePer } from "../../once.ts";
import { say } from "../../report/phrase.ts";
import { argumentFailure } from "../arguments.ts";
import type { Failure, KubeObject } from "../model.ts";
import type { Target } from "../target.ts";

/** A Secret holds 1 MiB, and Helm writes the gzipped record in base64. Go's gzip differs a little from zlib's. */
const MOST_BYTES = 1.02 * 0.75 * 2 ** 20;

/** Helm records each release in one Secret: the objects, and the chart's own files, though not its subcharts'. */
export async function recordFailures(
  { resource }: Target,
  chart: Chart,
  objects: readonly KubeObject[],
): Promise<Failure[]> {
  const files = recordedFiles(chart);
  const manifest = objects.map(({ text }) => text).join("");
  if (files.text.length + manifest.length <= MOST_BYTES) return [];
  // The quickest level shows that nearly every release fits.
  if ((await files.quickBytes()) + (await gzippedBytes(manifest, 1)) <= MOST_BYTES) return [];
  if ((await gzippedBytes(files.text + manifest, 9)) <= MOST_BYTES) return [];
  const doubt = say`the provider's helm_driver may keep releases elsewhere`;
  return [argumentFailure({ code: "record-too-large" }, resource.block.header, { doubt })];
}

const recordedFiles = oncePer(({ root: { tree } }: Chart) => {
  const counted = /^(?!charts\/|values\.yaml$)/;
  const text = [...tree]
    .map(([path, read]) => (counted.test(path) ? Buffer.from(read()).toString("base64") : ""))
    .join("");
  return { text, quickBytes: once(() => gzippedBytes(text, 1)) };
});

async function gzippedBytes(text: string, level: number): Promise<number> {
  return (await promisify(gzip)(text, { level })).length;
}
