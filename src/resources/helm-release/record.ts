import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Chart } from "../../helm/chart.ts";
import { Memo, oncePer } from "../../memo.ts";
import { say } from "../../report/phrase.ts";
import type { Failure, KubeObject } from "../model.ts";
import { argumentFailure } from "../stages/arguments.ts";
import type { Target } from "../target.ts";

/** A Secret holds 1 MiB, and Helm writes the gzipped record in base64. Go's gzip differs a little from zlib's. */
const MOST_BYTES = 1.02 * 0.75 * 2 ** 20;

/** Of gzip. Each gives less than the one before, and is dearer. Helm uses the last, and nearly every release fits sooner. */
const LEVELS = [0, 1, 5, 9];

/** Helm records each release in one Secret: the objects, and the chart's own files, though not its subcharts'. */
export async function recordFailures(
  { resource }: Target,
  chart: Chart,
  objects: readonly KubeObject[],
): Promise<Failure[]> {
  // Gzip looks back 32 KiB, so the parts' sizes add up.
  const parts = [
    recordedFiles(chart),
    sizesOf(
      objects.reduce((sum, { text }) => sum + text.length, 0),
      () => objects.map(({ text }) => text),
    ),
  ];
  for (const level of LEVELS) {
    const sizes = await Promise.all(parts.map((sizeAt) => sizeAt(level)));
    if (sizes.reduce((sum, size) => sum + size) <= MOST_BYTES) return [];
  }
  const doubt = say`the provider's helm_driver may keep releases elsewhere`;
  return [argumentFailure({ code: "record-too-large" }, resource.block.header, { doubt })];
}

const recordedFiles = oncePer(({ root: { tree } }: Chart) => {
  const counted = /^(?!charts\/|values\.yaml$)/;
  const files = [...tree].flatMap(([path, read]) => (counted.test(path) ? read : []));
  const length = files.reduce((sum, read) => sum + 4 * Math.ceil(read().length / 3), 0);
  return sizesOf(length, () => files.map((read) => read().toString("base64")));
});

function sizesOf(length: number, texts: () => string[]): (level: number) => Promise<number> {
  const sizes = new Memo<Promise<number>, number>();
  return (level) => sizes.get(level, async () => (level ? gzippedSize(texts(), level) : length));
}

function gzippedSize(texts: readonly string[], level: number): Promise<number> {
  return pipeline(texts, createGzip({ level }), async (chunks) => {
    let size = 0;
    for await (const chunk of chunks) size += chunk.length;
    return size;
  });
}
