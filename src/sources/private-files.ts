/** Terraform's inputs and state, with their backups. They often hold secrets, and no one means to publish them. */
export function isPrivateFile(path: string): boolean {
  return /\.(tfvars|tfstate)\b/i.test(path);
}

/** Whether a download has such a file: a chart, a module's archive, or a git pack in any of its commits. */
export async function holdsPrivateFile(download: Buffer): Promise<boolean> {
  return [...(await namesIn(download))].some(isPrivateFile);
}

async function namesIn(download: Buffer): Promise<Iterable<string>> {
  if (download.toString("latin1", 0, 4) === "PACK") return (await import("./git/checkout.ts")).namesInPack(download);
  const { isGzip, readTarball } = await import("./archive.ts");
  const read = isGzip(download) ? readTarball : (await import("./modules/zip.ts")).readZip;
  return (await read(download)).keys();
}
