import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../limits.ts";
import { once } from "../../memo.ts";
import { tarEntry } from "../../tar.ts";
import type { Chart } from "../chart.ts";
import { filesThatNameTheVersion } from "./capabilities.ts";
import { filesWithoutRules, PRELUDE, preludePath } from "./prelude.ts";

/** A chart stays while it is being rendered, and goes soon after, or with the process. */
const staged = once(() => {
  const paths = new LRUCache<Chart, string>({
    max: 256,
    ttl: 2 * LIMITS.renderSeconds * 1000,
    ttlAutopurge: true,
    dispose: (path) => rmSync(dirname(path), { recursive: true, force: true }),
  });
  process.once("exit", () => paths.clear());
  return paths;
});

/** The path of the chart with the prelude in it, which all of its renders share. The stored chart is left as it is. */
export async function stagedChart(chart: Chart): Promise<string> {
  const isArchive = !statSync(chart.files.path).isDirectory();
  const prelude = isArchive && (await tarEntry(`chart/${preludePath(chart.root)}`, Buffer.from(PRELUDE)));
  const known = staged().get(chart);
  const path = known && existsSync(known) ? known : join(privateFolder(), "chart");
  staged().set(chart, path);
  if (path === known) return path;
  try {
    const respelt = filesThatNameTheVersion(chart);
    if (respelt) copyChart(chart, path, respelt);
    else if (prelude) writeArchive(chart, path, prelude);
    else if (filesWithoutRules(chart.root)) copyChart(chart, path);
    else linkFolder(chart, path);
    return path;
  } catch (error) {
    staged().delete(chart);
    throw error;
  }
}

export function privateFolder(): string {
  return mkdtempSync(join(tmpdir(), "helmproof-chart-"));
}

export function copyChart({ root }: Chart, folder: string, files = filesWithoutRules(root) ?? root.tree): void {
  for (const [path, read] of [...files, [preludePath(root), () => PRELUDE] as const]) {
    const file = join(folder, path);
    // Helm refuses to load an archive with such a path, and a render says so.
    if (!file.startsWith(folder + sep)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, read());
  }
}

/** Helm follows links, so nothing is copied. They go by way of one link, as a short one takes no block of the disk. */
function linkFolder({ files, root }: Chart, path: string): void {
  const prelude = preludePath(root);
  mkdirSync(dirname(join(path, prelude)), { recursive: true });
  writeFileSync(join(path, prelude), PRELUDE);
  symlinkSync(resolve(files.path), join(path, "../c"));
  for (const entry of readdirSync(files.path, { withFileTypes: true })) {
    if (entry.name !== "templates") symlinkSync(`../c/${entry.name}`, `${path}/${entry.name}`);
    else if (entry.isDirectory())
      for (const name of readdirSync(join(files.path, entry.name)))
        symlinkSync(`../../c/templates/${name}`, `${path}/templates/${name}`);
  }
}

/** Gzip streams can be joined, so the prelude's entry goes before the archive with nothing unpacked. */
function writeArchive({ files }: Chart, path: string, entry: Buffer): void {
  writeFileSync(path, Buffer.concat([gzipSync(entry), readFileSync(files.path)]));
}
