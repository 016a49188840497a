import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isHclFile } from "../../hcl/file-names.ts";
import { Memo } from "../../memo.ts";
import type { Notice } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { Files } from "../../terraform/files.ts";
import { sourceFiles } from "../../terraform/modules/source-files.ts";
import { foldersAbove, isWithin } from "../../workspace/workspace.ts";
import { isSameVersion } from "../cluster/versions.ts";
import { branchesOf } from "../inputs/branches.ts";
import type { Base } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { chartPaths } from "./chart-paths.ts";

/**
 * Holds a change against the paths that the analysis asks for. An evaluation that gets the same answer for each of
 * them in the base has the same result there, so no name or folder decides what counts.
 */
export class Footprint {
  /** Every path that the change names, old names too. */
  readonly changed: ReadonlySet<string>;
  /** Those that are no Terraform code. */
  readonly #changedData: readonly string[];
  /** The folders that a file was added to or taken from, at any depth. */
  readonly #regrown: ReadonlySet<string>;
  readonly #mayAlter = new Memo<boolean>();
  readonly #chartPaths = new Memo<Promise<Set<string>>>();
  readonly #touchesChart = new Memo<Promise<boolean>>();

  constructor(
    readonly base: Base,
    readonly head: Revision,
    readonly old: Revision,
  ) {
    const paths = base.changes.flatMap(({ path, previousPath }) => (previousPath ? [path, previousPath] : [path]));
    this.changed = new Set(paths);
    this.#changedData = paths.filter((path) => !isHclFile(path));
    this.#regrown = new Set(
      paths
        .filter((path) => head.workspace.kind(path) !== old.workspace.kind(path))
        .flatMap((path) => foldersAbove(path)),
    );
  }

  /** False only if the base has the same deployment, with the same resources and charts. */
  async mayDiffer(deployment: Deployment): Promise<boolean> {
    if (this.changed.size === 0) return false;
    const readsAltered = (): boolean => [...deployment.reads].some((path) => this.#mayBeAltered(path));
    if (readsAltered()) return true;
    // A file beside its code may be read only in a branch that the defaults do not take.
    const folders = [...new Set([...deployment.parsed].map(posix.dirname))];
    if (this.#changedData.some((path) => folders.some((folder) => isWithin(folder, path)))) {
      for (const target of deployment.targets) branchesOf(target);
      if (readsAltered()) return true;
    }
    // Which roots and environments there are is decided by other files, such as a Terragrunt unit's or a caller's.
    const before = (await this.old.roots()).find(({ folder }) => folder === deployment.root.folder);
    if (!isDeepStrictEqual(before, deployment.root)) return true;
    return (await Promise.all(deployment.targets.map((target) => this.touchesChart(target)))).includes(true);
  }

  /** For a deployment that does not differ itself: whether the base's settings, or another root, gave another version. */
  async hasOtherVersion({ clusterFacts, targets }: Deployment): Promise<boolean> {
    if (this.changed.size === 0) return false;
    const were = await this.old.kubeVersions.of(clusterFacts);
    return targets.some(({ resource, kubeVersion }) => !isSameVersion(were.get(resource.connection), kubeVersion));
  }

  /** Whether its evaluation reads something that changed, now or in the base. A new file beside it is not enough. */
  async touches(deployment: Deployment): Promise<boolean> {
    const readsAltered = ({ reads }: Deployment): boolean => [...reads].some((path) => this.#isAltered(path));
    if (readsAltered(deployment)) return true;
    if (!(await this.mayDiffer(deployment))) return false;
    const root = (await this.old.roots()).find(({ folder }) => folder === deployment.root.folder);
    const environment = root?.environments.find((each) => isDeepStrictEqual(each, deployment.environment));
    return !root || !environment || readsAltered(await this.old.deployment(root, environment));
  }

  /** Whether a file of its chart changed, or a chart came to be or ceased to be where Helm looks first. */
  async touchesChart(target: Target): Promise<boolean> {
    const answers = this.#placesOf(target).map((place) =>
      this.#touchesChart.get(place, async () =>
        [...(await this.#pathsAt(place))].some((path) => this.#mayBeAltered(path)),
      ),
    );
    return (await Promise.all(answers)).includes(true);
  }

  /** The parts of the change that Terraform reads and no evaluation shows. */
  async notices(): Promise<Notice[]> {
    return [...(await this.#submoduleNotices()), ...(await this.#varFileNotices())];
  }

  /** A var file is given to a root by what it sets, so one that stops parsing leaves with its environment. */
  async #varFileNotices(): Promise<Notice[]> {
    if (this.changed.size === 0) return [];
    const varFilesOf = async (revision: Revision): Promise<string[]> =>
      (await revision.roots()).flatMap(({ environments }) => environments.flatMap(({ varFiles }) => varFiles));
    const used = new Set(await varFilesOf(this.head));
    const files = new Files(this.head.workspace);
    for (const path of new Set(await varFilesOf(this.old)))
      if (!used.has(path) && this.#isAltered(path)) files.parse(path);
    const message = "This var file was used in the base, and cannot be read now. `terraform fmt` shows why.";
    return files.notices.map(({ kind, span }) => ({ kind, file: span.file, line: 1, message }));
  }

  async #submoduleNotices(): Promise<Notice[]> {
    const { submodules = [] } = this.base;
    if (submodules.length === 0) return [];
    const deployments = await this.head.deployments();
    const places = deployments.flatMap(({ targets }) => targets.flatMap((target) => this.#placesOf(target)));
    const charts = await Promise.all(places.map((place) => this.#pathsAt(place)));
    const paths = [...new Set([...deployments.map(({ reads }) => reads), ...charts].flatMap((each) => [...each]))];
    const message = "Terraform reads from this submodule, and what the change alters in it was not checked.";
    return submodules
      .filter((submodule) => paths.some((path) => this.#mayLeadInto(submodule, path)))
      .map((file) => ({ kind: "unreadable", file, line: 1, message }));
  }

  #placesOf(target: Target): readonly string[] {
    return openResource(target, this.head.context).chartPlaces ?? [];
  }

  #pathsAt(place: string): Promise<Set<string>> {
    return this.#chartPaths.get(place, () => chartPaths(this.head.workspace, place));
  }

  /** It has other content, or leads elsewhere. */
  #isAltered(path: string): boolean {
    const real = this.head.workspace.realPath(path);
    return real !== this.old.workspace.realPath(path) || this.changed.has(real ?? path);
  }

  /** That, or it is a folder with other entries. A link comes and goes with its target. */
  #mayBeAltered(path: string): boolean {
    const [is, was] = [this.head.workspace, this.old.workspace];
    return this.#mayAlter.get(
      path,
      () =>
        this.#isAltered(path) ||
        this.#regrown.has(is.realPath(path) ?? path) ||
        !isDeepStrictEqual(is.deadLinks(path), was.deadLinks(path)),
    );
  }

  #mayLeadInto(submodule: string, path: string): boolean {
    const { workspace } = this.head;
    const real = workspace.realPath(path) ?? path;
    if (isWithin(submodule, real)) return true;
    // A module's folder is read one level deep. Any other is a chart's or a `fileset`'s, and is read to the bottom.
    if (isWithin(real, submodule) && sourceFiles(real, workspace.list(real)).length === 0) return true;
    // Where a submodule's files are absent, a link into it leads to nothing.
    const isDead = (each: string): boolean => workspace.deadLinks(posix.dirname(each)).includes(posix.basename(each));
    return workspace.deadLinks(real).length > 0 || [path, ...foldersAbove(path)].some(isDead);
  }
}
