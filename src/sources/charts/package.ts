import { SourceError } from "../error.ts";

/** Refuses an archive that is past the limits or is no chart. Returns its Chart.yaml. */
export async function checkPackage(archive: Buffer): Promise<Buffer> {
  const { readTarball } = await import("../archive.ts");
  for (const [path, content] of await readTarball(archive)) {
    if (/^[^/]+\/Chart\.yaml$/.test(path) && Buffer.isBuffer(content)) return content;
  }
  throw new SourceError("its archive has no Chart.yaml");
}
