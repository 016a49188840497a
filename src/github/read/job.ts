import type { AnalysisRequest, FileChange } from "../../analysis/request.ts";
import type { Config } from "../../config/config.ts";
import { indexFolders, TreeWorkspace } from "../../workspace/tree.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A file or link of a commit. */
export interface TreeFile {
  readonly path: string;
  readonly sha: string;
  readonly size: number;
  readonly isLink: boolean;
}

/** One change to analyse, as plain data that can be posted to a worker thread. */
export interface AnalysisJob {
  readonly owner: string;
  readonly repo: string;
  readonly isPrivate: boolean;
  readonly head: readonly TreeFile[];
  readonly base: readonly TreeFile[];
  readonly changes: readonly FileChange[];
  readonly submodules: readonly string[];
  readonly config: Config;
  /** See `Base.config`. */
  readonly baseConfig?: Config;
}

/** The bytes of each blob, by SHA. */
export type Blobs = ReadonlyMap<string, Uint8Array>;
export type LoadBlobs = (shas: readonly string[]) => Promise<Blobs>;
export type LoadBlobsSync = (shas: readonly string[]) => Blobs;

/** The worker's side of a job. Both trees get their bytes on demand, and share what they have got. */
export function requestFor(job: AnalysisJob, loadBlobs: LoadBlobsSync): AnalysisRequest {
  const loaded = new Map<string, Buffer>();
  const load = (shas: readonly string[]): void => {
    const missing = [...new Set(shas)].filter((sha) => !loaded.has(sha));
    if (missing.length === 0) return;
    for (const [sha, bytes] of loadBlobs(missing)) {
      loaded.set(sha, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    }
  };

  const workspaceOf = (files: readonly TreeFile[]): Workspace => {
    const byPath = new Map(files.map((file) => [file.path, file]));
    const shasOf = (paths: readonly string[]): string[] => paths.flatMap((path) => byPath.get(path)?.sha ?? []);
    return new TreeWorkspace({
      children: indexFolders(files.map((file) => [file.path, file.isLink ? "link" : "file"])),
      size: (path) => byPath.get(path)?.size ?? 0,
      prefetch: async (paths) => load(shasOf(paths)),
      content: (path) => {
        const shas = shasOf([path]);
        load(shas);
        const bytes = loaded.get(shas[0] ?? "");
        if (!bytes) throw new Error(`GitHub did not serve ${path}`);
        return bytes;
      },
    });
  };

  return {
    workspace: workspaceOf(job.head),
    base: {
      workspace: workspaceOf(job.base),
      changes: job.changes,
      submodules: job.submodules,
      config: job.baseConfig,
    },
    config: job.config,
    withChanges: true,
  };
}
