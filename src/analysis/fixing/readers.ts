import { posix } from "node:path";
import { isCodeFile, isHclFile, isJsonFile } from "../../hcl/file-names.ts";
import { Memo, once, oncePer } from "../../memo.ts";
import { type EvaluationOptions, evaluateRoot } from "../../terraform/evaluate-root.ts";
import { textWithinLimit } from "../../terraform/layout/survey.ts";
import { FETCH_NOTHING } from "../../terraform/load-root.ts";
import type { Root } from "../../terraform/model.ts";
import { type Use, usesOf } from "../../terraform/modules/uses.ts";
import { findRoots } from "../../terraform/roots.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Revision } from "../revision.ts";
import { liesInChart } from "./chart-readers.ts";

const READS_FILES = /file\w*\s*\(|local_file|path_documents/;

/** A fix, laid over the head. */
interface Fixed {
  readonly revision: Revision;
  readonly texts: ReadonlyMap<string, string>;
  /** The addresses in a root module that the verifier has in hand, in any environment. */
  readonly verifiedIn: (rootFolder: string) => readonly string[];
}

/** A root module in one environment. */
interface Reader {
  /** The files that its resources to check need. */
  readonly reads: ReadonlySet<string>;
  /** Whether any of its blocks may read a file of data with this extension. */
  readonly mayName: (extension: string) => boolean;
  readonly usesIn: (revision: Revision) => Promise<Uses>;
  readonly uses: () => Promise<Uses>;
}

/** What each block gets, also those that are never simulated, and the files that they read for it. */
interface Uses {
  readonly uses: ReadonlyMap<string, Use>;
  readonly reads: ReadonlySet<string>;
}

/** Who reads a file, among all root modules of the repository, whatever was asked about. */
export class Readers {
  readonly #head: Revision;

  constructor(head: Revision) {
    this.#head = head;
  }

  /** The root modules that read one of these files for a resource to check. */
  async of(files: readonly string[]): Promise<Root[]> {
    const roots = files.length > 0 ? await this.#head.everyRoot() : [];
    return those(roots, async (root) => hasAny((await this.#head.outlineOf(root)).reads, files));
  }

  /** A file that lies in a chart may be a part of it, which no evaluation shows. */
  thatFixesReach(edited: readonly string[]): Promise<Root[]> {
    return liesInChart(edited, this.#head.workspace) ? this.#head.everyRoot() : this.of(edited);
  }

  /** The root modules of which any block may take a value from one of these files. */
  async thatMayTake(files: readonly string[]): Promise<Root[]> {
    if (files.length === 0) return [];
    const [checked, others] = [await this.#head.everyRoot(), await this.#rootsWithoutResources()];
    // Only its own module reads a file of code. Any other may be read by an argument that was never evaluated.
    const extensions = new Set(files.filter((file) => !isCodeFile(file)).map((file) => posix.extname(file)));
    return those([...checked, ...others], async (root) => {
      const reads = others.includes(root) ? await this.#readsOf(root) : (await this.#head.outlineOf(root)).reads;
      if (hasAny(reads, files)) return true;
      for (const extension of extensions) if (hasAny(await this.#dataOf(root, extension), files)) return true;
      return false;
    });
  }

  /** Whether all that is never simulated gets from the fixed files what it got before. */
  async areSpared(fixed: Fixed): Promise<boolean> {
    const { results, tracer } = this.#head;
    for (const root of await this.thatMayTake([...fixed.texts.keys()])) {
      const isSpared = await results.of({
        name: ["spared", root, [...fixed.texts], fixed.verifiedIn(root.folder)],
        trace: tracer.ofCode(root.folder),
        run: () => this.#isSpared(root, fixed),
      });
      if (!isSpared) return false;
    }
    return true;
  }

  async #isSpared(root: Root, { revision, texts, verifiedIn }: Fixed): Promise<boolean> {
    const [edited, verified] = [[...texts.keys()], new Set(verifiedIn(root.folder))];
    for (const { reads, mayName, uses, usesIn } of await this.#readersIn(root)) {
      const mayRead = (file: string) => reads.has(file) || (!isCodeFile(file) && mayName(posix.extname(file)));
      if (!edited.some(mayRead)) continue;
      const was = await uses();
      if (!edited.some((file) => was.reads.has(file))) continue;
      const is = await usesIn(revision);
      for (const address of new Set([...was.uses.keys(), ...is.uses.keys()])) {
        if (verified.has(address)) continue;
        const [old, next] = [was.uses.get(address), is.uses.get(address)];
        if (!old?.digest || old.digest !== next?.digest || hasAny(old.files, edited)) return false;
      }
    }
    return true;
  }

  readonly #rootsWithoutResources = once(async (): Promise<Root[]> => {
    const checked = new Set((await this.#head.everyRoot()).map(({ folder }) => folder));
    const all = await findRoots(this.#head.workspace, { config: this.#head.context.config, withoutResources: true });
    return all.filter(({ folder }) => !checked.has(folder));
  });

  #readsOf(root: Root): Promise<string[]> {
    return this.#filesOf(root, "code", async ({ reads }) => reads);
  }

  #dataOf(root: Root, extension: string): Promise<string[]> {
    // A glance at the code spares most roots of a large repository the evaluation of all their blocks.
    return this.#filesOf(root, `data ${extension}`, async ({ mayName, uses }) =>
      mayName(extension) ? (await uses()).reads : [],
    );
  }

  #filesOf(root: Root, what: string, filesOf: (reader: Reader) => Promise<Iterable<string>>): Promise<string[]> {
    return this.#head.results.of({
      name: ["files", what, root],
      trace: this.#head.tracer.ofCode(root.folder),
      run: async () => {
        const files = await Promise.all((await this.#readersIn(root)).map(filesOf));
        return [...new Set(files.flatMap((each) => [...each]))];
      },
    });
  }

  readonly #readersIn = oncePer(async (root: Root): Promise<Reader[]> => {
    const head = this.#head;
    const hasResources = !(await this.#rootsWithoutResources()).includes(root);
    const readers = root.environments.map(async (environment): Promise<Reader> => {
      const evaluate = (revision: Revision, inspect?: EvaluationOptions["inspect"]) => {
        const { workspace, fetchModule } = revision.inputsOf(root);
        return evaluateRoot(workspace, root, environment, {
          // In a root with nothing to check, it is enough to compare what a remote module is given.
          fetchModule: hasResources ? fetchModule : FETCH_NOTHING,
          inspect,
        });
      };
      const usesIn = async (revision: Revision): Promise<Uses> => {
        let uses: Uses["uses"] = new Map();
        const { reads } = await evaluate(revision, (instance) => {
          uses = usesOf(instance);
        });
        return { uses, reads };
      };
      const deployment = hasResources ? await head.deployment(root, environment) : undefined;
      const { reads, files } = deployment ? { ...deployment, files: deployment.files.workspace } : await evaluate(head);
      return { reads, mayName: glanceAt(reads, files), usesIn, uses: once(() => usesIn(head)) };
    });
    return Promise.all(readers);
  });
}

function glanceAt(reads: ReadonlySet<string>, files: Workspace): Reader["mayName"] {
  const answers = new Memo<boolean>();
  return (extension) =>
    answers.get(extension, () =>
      [...reads].some((path) => {
        const text = isHclFile(path) || isJsonFile(path) ? textWithinLimit(files, path) : undefined;
        return text !== undefined && (READS_FILES.test(text) || text.includes(extension));
      }),
    );
}

function hasAny(files: readonly string[], wanted: readonly string[]): boolean {
  return wanted.some((file) => files.includes(file));
}

async function those(roots: readonly Root[], test: (root: Root) => Promise<boolean>): Promise<Root[]> {
  const answers = await Promise.all(roots.map(test));
  return roots.filter((_, at) => answers[at]);
}
