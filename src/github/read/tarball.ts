import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ReadableStream } from "node:stream/web";
import type { GitHub, Repository } from "../context.ts";
import type { TreeFile } from "./job.ts";

function blobSha(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/**
 * Gets many files of a commit with one request, by SHA. `git archive` leaves out or rewrites files as
 * .gitattributes says, so whatever does not match its SHA is missing from the result.
 */
export async function readTarball(
  octokit: GitHub,
  commit: Repository & { readonly ref: string },
  files: readonly TreeFile[],
  signal: AbortSignal | undefined,
): Promise<Map<string, Uint8Array>> {
  const [{ Parser }, { data }] = await Promise.all([
    import("tar"),
    octokit.request("GET /repos/{owner}/{repo}/tarball/{ref}", {
      ...commit,
      request: { parseSuccessResponseBody: false },
    }),
  ]);
  if (!(data instanceof ReadableStream)) throw new Error("GitHub sent no archive");

  const wanted = new Map(files.map((file) => [file.path, file]));
  const blobs = new Map<string, Uint8Array>();
  const parser = new Parser({
    onReadEntry: (entry) => {
      const file = wanted.get(entry.path.slice(entry.path.indexOf("/") + 1));
      const chunks = entry.linkpath ? [Buffer.from(entry.linkpath)] : [];
      if (file && entry.size <= file.size) {
        entry.on("data", (chunk) => chunks.push(Buffer.from(chunk)));
        entry.on("end", () => {
          const bytes = new Uint8Array(Buffer.concat(chunks));
          if (blobSha(bytes) === file.sha) blobs.set(file.sha, bytes);
        });
      }
      entry.resume();
    },
  });
  await pipeline(Readable.fromWeb(data), parser, { signal });
  return blobs;
}
