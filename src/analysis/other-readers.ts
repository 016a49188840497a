import { posix } from "node:path";
import { isHclFile, isJsonFile } from "../edits/source-files.ts";
import { once } from "../memo.ts";
import type { Context } from "../resources/target.ts";
import { evaluateRoot } from "../terraform/evaluate-root.ts";
import { textWithinLimit } from "../terraform/layout/survey.ts";
import type { Environment, ModuleFetcher, Root } from "../terraform/model.ts";
import { type Use, usesOf } from "../terraform/modules/uses.ts";
import { findRoots } from "../terraform/roots.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Deployment } from "./revision.ts";

/** Only its own module reads such a file. Any other may be read by an argument that was never evaluated. */
const SOURCE_FILE = /\.(tf|tofu)(\.json)?$/;
const READS_FILES = /file\w*\s*\(|local_file|path_documents/;

/** In a root with nothing to check, it is enough to compare what a remote module is given. */
const NO_FETCH: ModuleFetcher = async () => ({ ok: false, reason: "It was not asked for." });

/** Whether the verifier has the resource at this address in hand, or its block in another environment. */
type IsVerified = (rootFolder: string, address: string) => boolean;

interface Reader {
  readonly root: Root;
  readonly mayRead: (file: string) => boolean;
  readonly usesIn: (workspace: Workspace) => Promise<Uses>;
  readonly before: () => Promise<Uses>;
}

interface Uses {
  readonly uses: ReadonlyMap<string, Use>;
  readonly reads: ReadonlySet<string>;
}

/** All that takes a value from the repository and is never simulated. A fix must leave what it gets as it is. */
export class OtherReaders {
  readonly #readers: () => Promise<Reader[]>;

  constructor(workspace: Workspace, deployments: readonly Deployment[], { config, fetchModule }: Context) {
    this.#readers = once(async () => {
      const readers = deployments.map((deployment) =>
        readerOf({ ...deployment, files: deployment.files.workspace }, workspace, fetchModule),
      );
      const checked = new Set(deployments.map(({ root }) => root.folder));
      for (const root of await findRoots(workspace, { config, withoutResources: true })) {
        for (const environment of checked.has(root.folder) ? [] : root.environments) {
          const { reads, files } = await evaluateRoot(workspace, root, environment, { fetchModule: NO_FETCH });
          readers.push(readerOf({ root, environment, reads, files }, workspace, NO_FETCH));
        }
      }
      return readers;
    });
  }

  async areSpared(fixed: Workspace, edited: readonly string[], isVerified: IsVerified): Promise<boolean> {
    for (const { root, mayRead, usesIn, before } of await this.#readers()) {
      if (!edited.some(mayRead)) continue;
      const was = await before();
      if (!edited.some((file) => was.reads.has(file))) continue;
      const is = await usesIn(fixed);
      for (const address of new Set([...was.uses.keys(), ...is.uses.keys()])) {
        if (isVerified(root.folder, address)) continue;
        const [old, next] = [was.uses.get(address), is.uses.get(address)];
        if (!old?.digest || old.digest !== next?.digest || old.files.some((file) => edited.includes(file)))
          return false;
      }
    }
    return true;
  }
}

function readerOf(
  { root, environment, reads, files }: Pick<Deployment, "root" | "environment" | "reads"> & { files: Workspace },
  workspace: Workspace,
  fetchModule: ModuleFetcher,
): Reader {
  const usesIn = (state: Workspace) => evaluateUses(state, root, environment, fetchModule);
  const answers = new Map<string, boolean>();
  // A glance at the code spares most roots of a large repository the evaluation of all their blocks.
  const mayName = (extension: string): boolean => {
    const answer =
      answers.get(extension) ??
      [...reads].some((path) => {
        const text = isHclFile(path) || isJsonFile(path) ? textWithinLimit(files, path) : undefined;
        return text !== undefined && (READS_FILES.test(text) || text.includes(extension));
      });
    answers.set(extension, answer);
    return answer;
  };
  const mayRead = (file: string): boolean =>
    reads.has(file) || (!SOURCE_FILE.test(file) && mayName(posix.extname(file)));
  return { root, mayRead, usesIn, before: once(() => usesIn(workspace)) };
}

async function evaluateUses(
  workspace: Workspace,
  root: Root,
  environment: Environment,
  fetchModule: ModuleFetcher,
): Promise<Uses> {
  let uses: Uses["uses"] = new Map();
  const { reads } = await evaluateRoot(workspace, root, environment, {
    fetchModule,
    inspect: (instance) => {
      uses = usesOf(instance);
    },
  });
  return { uses, reads };
}
