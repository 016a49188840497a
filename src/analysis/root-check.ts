import { once } from "../memo.ts";
import type { Notice, ResourceResult } from "../report/report.ts";
import type { Root } from "../terraform/model.ts";
import { withConflicts } from "./cluster/conflicts.ts";
import { filesEditedFor } from "./fixing/fixing.ts";
import { isMigrated } from "./fixing/migration.ts";
import { type Branching, branchesAmong, branchingsOf, checkBranches } from "./inputs/branches.ts";
import { type Occurrence, occurrencesIn, ofRulesInUse, spanOf } from "./occurrence.ts";
import { providerBreaks } from "./provider-breaks.ts";
import type { Examined } from "./reporting/conclude.ts";
import { noticesOf } from "./reporting/notices.ts";
import { resourceResults } from "./reporting/resources.ts";
import type { AnalysisRequest } from "./request.ts";
import type { Revision } from "./revision.ts";
import { scopeOf } from "./scope.ts";

interface Coverage {
  readonly resources: readonly ResourceResult[];
  readonly notices: readonly Notice[];
  /** The rank of each branch that it would have checked. */
  readonly branchRanks: readonly number[];
  readonly branchings: readonly Branching[];
}

/** Where the faults of a root module lie, which tells what else their findings depend on. */
export interface FaultSites {
  readonly files: readonly string[];
  /** Those that a fix may edit. */
  readonly edited: readonly string[];
  readonly hasMigration: boolean;
  /** How many of its branches must be checked to meet them all again. */
  readonly branchCount: number;
}

/** The check of one root module, with no base. What it gives as plain data may come from an earlier run. */
export class RootCheck {
  /** All that it is given, apart from what its trace shows. */
  readonly name: readonly unknown[];
  readonly #head: Revision;
  readonly #request: AnalysisRequest;
  readonly #blocksThatAreOn: readonly string[];

  /** `blocksThatAreOn` are those of its blocks that are off somewhere, and on in some root module or environment. */
  constructor(
    readonly root: Root,
    blocksThatAreOn: readonly string[],
    head: Revision,
    request: AnalysisRequest,
  ) {
    const { paths, workspace } = request;
    this.name = [root, blocksThatAreOn, paths?.map((path) => [path, workspace.realPath(path), workspace.kind(path)])];
    this.#head = head;
    this.#request = request;
    this.#blocksThatAreOn = blocksThatAreOn;
  }

  readonly examined = once(async (): Promise<Examined & { inScope: ReturnType<typeof scopeOf> }> => {
    const deployments = await this.#head.deployments([this.root]);
    const inScope = scopeOf(deployments, this.#request, this.#blocksThatAreOn);
    const alone = await this.#head.checks.ofAll(deployments.flatMap(({ targets }) => targets).filter(inScope));
    return { deployments, inScope, checked: await withConflicts(alone, deployments, this.#head) };
  });

  coverage(): Promise<Coverage> {
    const { results, tracer, context, verdicts } = this.#head;
    return results.of<Coverage>({
      name: ["coverage", this.name],
      trace: tracer.ofCheck(this.root.folder),
      run: async () => {
        const { deployments, checked } = await this.examined();
        return {
          resources: await resourceResults(checked, context),
          notices: await noticesOf(deployments, checked, undefined, this.#request),
          branchRanks: branchesAmong(checked).map(({ rank }) => rank),
          branchings: branchingsOf(checked),
        };
      },
      onHit: ({ resources }) => {
        verdicts.hits += resources.filter(({ type }) => type === "helm_release").length;
      },
    });
  }

  faultSites(branchCount: number): Promise<FaultSites> {
    return this.#head.results.of({
      name: ["fault sites", this.name, branchCount],
      trace: this.#head.tracer.ofCheck(this.root.folder),
      run: async () => {
        const faults = await this.faults(branchCount);
        const migrated = faults.filter(isMigrated).map((fault) => spanOf(fault).file);
        return {
          files: [...new Set(faults.flatMap((fault) => [spanOf(fault).file, fault.diagnosis.hypothesis.span.file]))],
          edited: [...new Set([...filesEditedFor(faults), ...migrated])],
          hasMigration: migrated.length > 0,
          branchCount: faults.some(({ target }) => target.resource.branch) ? branchCount : 0,
        };
      },
    });
  }

  /** As the code is written, and in its first `branchCount` branches. */
  async faults(branchCount: number): Promise<Occurrence[]> {
    const { deployments, checked, inScope } = await this.examined();
    const wanted = branchCount > 0 ? branchesAmong(checked).slice(0, branchCount) : [];
    const branches = await checkBranches(wanted, [], this.#head);
    const breaks = (await providerBreaks(checked, deployments, this.#head)).filter(({ target }) => inScope(target));
    return ofRulesInUse([...checked.flatMap(occurrencesIn), ...branches.occurrences, ...breaks], this.#request.config);
  }
}
