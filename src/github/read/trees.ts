import { LRUCache } from "lru-cache";
import { LIMITS, LimitError } from "../../limits.ts";
import type { GitHub, Repository } from "../context.ts";
import type { TreeFile } from "./job.ts";

const LINK_MODE = "120000";
const TERRAFORM = /\.(tf|tofu|tfvars)(\.json)?$|(^|\/)(\.terraform\.lock\.hcl|terragrunt\.[^/]+)$/;
const DATA = /\.(ya?ml|json|tpl|tftpl|tmpl|template|gotmpl|j2|txt|tgz|lock|hcl)$|(^|\/)\.helmignore$/i;

/** A commit's files and links. A submodule has no content here, only the SHA of its own commit. */
export interface Listing {
  readonly files: readonly TreeFile[];
  readonly submodules: readonly TreeFile[];
}

type Entry = TreeFile & { readonly isSubmodule?: true };

// A SHA names its content for ever. The key holds the repository too, so that none can read another's by its SHA.
const listings = new LRUCache<string, readonly Entry[]>({
  maxSize: 300_000,
  sizeCalculation: (files) => files.length + 20,
});

export async function listTree(octokit: GitHub, repository: Repository, commit: string): Promise<Listing> {
  let requests = 0;
  const get = async (sha: string, query: { recursive?: string }) => {
    if (++requests > LIMITS.treeRequestsPerCommit) {
      throw new LimitError(`Listing the repository takes more than ${LIMITS.treeRequestsPerCommit} requests`);
    }
    const route = "GET /repos/{owner}/{repo}/git/trees/{tree_sha}";
    return (await octokit.request(route, { ...repository, tree_sha: sha, ...query })).data;
  };

  const list = async (sha: string): Promise<readonly Entry[]> => {
    const key = `${repository.owner}/${repository.repo}/${sha}`;
    const cached = listings.get(key);
    if (cached) return cached;
    const whole = await get(sha, { recursive: "1" });
    const files = whole.truncated ? await listByFolder(sha) : whole.tree.flatMap(asEntry);
    listings.set(key, files);
    return files;
  };

  const listByFolder = async (sha: string): Promise<Entry[]> => {
    const { tree, truncated } = await get(sha, {});
    if (truncated) throw new LimitError("A folder of the repository has more entries than GitHub lists");
    const files = tree.flatMap(asEntry);
    for (const folder of tree.filter(({ type }) => type === "tree")) {
      for (const file of await list(folder.sha)) files.push({ ...file, path: `${folder.path}/${file.path}` });
      if (files.length > LIMITS.repositoryFiles) {
        throw new LimitError(`The repository has more than the limit of ${LIMITS.repositoryFiles} files`);
      }
    }
    return files;
  };

  const entries = await list(commit);
  return {
    files: entries.filter(({ isSubmodule }) => !isSubmodule),
    submodules: entries.filter(({ isSubmodule }) => isSubmodule),
  };
}

function asEntry(entry: { path: string; mode: string; type: string; sha: string; size?: number }): Entry[] {
  const { path, mode, type, sha, size = 0 } = entry;
  if (type === "commit") return [{ path, sha, size, isLink: false, isSubmodule: true }];
  return type === "blob" ? [{ path, sha, size, isLink: mode === LINK_MODE }] : [];
}

/** Unlike GitHub's lists of changed files, this has no cap. It knows nothing of renames. */
export function changedFiles(base: readonly TreeFile[], head: readonly TreeFile[]): string[] {
  const unmatched = new Map(base.map((file) => [file.path, file]));
  const changed = head.filter(({ path, sha, isLink }) => {
    const before = unmatched.get(path);
    unmatched.delete(path);
    return before?.sha !== sha || before.isLink !== isLink;
  });
  return [...changed, ...unmatched.values()].map(({ path }) => path);
}

/** Terraform and Terragrunt find their own files by name. Without one of them, no other file is read. */
export function isTerraform(path: string): boolean {
  return TERRAFORM.test(path);
}

/** A guess, for reading ahead and for placing a comment. The analysis may read a file of any name. */
export function isLikelyInput(path: string): boolean {
  return isTerraform(path) || DATA.test(path);
}
