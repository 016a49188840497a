import { Readable } from "node:stream";
import { ReadableStream } from "node:stream/web";
import { gitObjectId } from "../../digest.ts";
import { readTar, type TarHeader } from "../../tar.ts";
import type { GitHub, Repository } from "../context.ts";
import type { TreeFile } from "./job.ts";

/**
 * Gets many files of a commit with one request, by SHA. `git archive` leaves out or rewrites files as
 * .gitattributes says, so whatever does not match its SHA is missing from the result.
 */
export async function blobsInTarball(
  octokit: GitHub,
  commit: Repository & { readonly ref: string },
  files: readonly TreeFile[],
  signal: AbortSignal | undefined,
): Promise<Map<string, Uint8Array>> {
  const { data } = await octokit.request("GET /repos/{owner}/{repo}/tarball/{ref}", {
    ...commit,
    request: { parseSuccessResponseBody: false },
  });
  if (!(data instanceof ReadableStream)) throw new Error("GitHub sent no archive");

  const wanted = new Map(files.map((file) => [file.path, file]));
  const fileOf = ({ path }: TarHeader) => wanted.get(path.slice(path.indexOf("/") + 1));
  const entries = await readTar(Readable.fromWeb(data), (entry) => entry.size <= (fileOf(entry)?.size ?? -1), signal);
  const blobs = new Map<string, Uint8Array>();
  for (const entry of entries) {
    const bytes = new Uint8Array(entry.linkpath ? Buffer.from(entry.linkpath) : entry.content);
    const sha = gitObjectId("blob", bytes);
    if (sha === fileOf(entry)?.sha) blobs.set(sha, bytes);
  }
  return blobs;
}
