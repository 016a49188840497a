import { type Commit, type Files, Git } from "./git.ts";
import { Pull, type PullOptions } from "./pull.ts";
import { type CheckRun, found, type Installation, type MergeGroup, nextId } from "./records.ts";

export const DEFAULT_BRANCH = "main";

export class Repository {
  readonly id = nextId();
  readonly installation: Installation;
  readonly name: string;
  readonly git: Git;
  readonly branches = new Map<string, Commit>();
  readonly pulls: Pull[] = [];
  readonly checkRuns: CheckRun[] = [];
  isPrivate = true;
  /** A recursive listing with more entries than this is cut short. */
  treeLimit = 100_000;

  constructor(installation: Installation, name: string, files: Files) {
    this.installation = installation;
    this.name = name;
    this.git = new Git(`${this.fullName} ${this.id}`);
    this.branches.set(DEFAULT_BRANCH, this.git.commit(undefined, files));
  }

  get owner(): string {
    return this.installation.owner;
  }

  get fullName(): string {
    return `${this.owner}/${this.name}`;
  }

  /** Takes a branch or a SHA. */
  resolve(ref: string): Commit {
    return found(this.branches.get(ref) ?? this.git.commits.get(ref));
  }

  /** A new branch starts from the default one. */
  commit(files: Files, branch = DEFAULT_BRANCH): Commit {
    const commit = this.git.commit(this.branches.get(branch) ?? this.resolve(DEFAULT_BRANCH), files);
    this.branches.set(branch, commit);
    return commit;
  }

  openPull(files: Files, options: PullOptions = {}): Pull {
    const pull = new Pull(this, this.pulls.length + 1, files, options);
    this.pulls.push(pull);
    return pull;
  }

  /** Puts a pull request's changes on top of its base branch, as a merge queue does. */
  enqueue(pull: Pull): MergeGroup {
    const base = this.resolve(pull.baseRef);
    const changes = pull.diff.flatMap(({ path, previousPath }) => [
      [path, this.git.read(pull.head, path) ?? null],
      ...(previousPath ? [[previousPath, null]] : []),
    ]);
    const head = this.git.commit(base, Object.fromEntries(changes));
    const ref = `gh-readonly-queue/${pull.baseRef}/pr-${pull.number}-${base.sha}`;
    this.branches.set(ref, head);
    return { ref, head, base };
  }

  /** Oldest first. */
  checksOf(commit: { readonly sha: string }): CheckRun[] {
    return this.checkRuns.filter(({ headSha }) => headSha === commit.sha);
  }
}
