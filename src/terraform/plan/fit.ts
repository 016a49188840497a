import { distinctBy } from "../../collections.ts";
import { canonical } from "../../value/canonical.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { evaluateRoot } from "../evaluate-root.ts";
import { Budget } from "../expressions/budget.ts";
import { withinLimits } from "../expressions/failure.ts";
import { newScope } from "../expressions/scope.ts";
import { Files } from "../files.ts";
import { rootInputs } from "../layout/inputs.ts";
import { isAutomatic } from "../layout/var-files.ts";
import { loadRoot } from "../load-root.ts";
import type { Environment, ModuleFetcher, Root } from "../model.ts";
import { blocksOfType } from "../modules/module.ts";
import type { ModuleNode } from "../modules/tree.ts";
import { type Inputs, variableValue } from "../modules/variables.ts";
import { PlanAnswers } from "./answers.ts";
import { compared, withChangesIgnored } from "./arguments.ts";
import { type Difference, differencesIn } from "./configuration.ts";
import type { PlanFile } from "./file.ts";
import type { Gaps } from "./gaps.ts";
import { attributesOf, checkedTypeIn, standingOf } from "./instances.ts";
import { keysAt } from "./json.ts";

const MOST_SETS_TRIED = 8;

export interface Terms {
  readonly workspace: Workspace;
  readonly file: PlanFile;
  readonly fetchModule: ModuleFetcher;
  /** The one that Terraform has selected where it is started, if that shows. No plan has its name. */
  readonly workspaceAt: (folder: string) => string | undefined;
}

/** How well a plan fits one root module. */
export interface Fit {
  readonly folder: string;
  /** With the plan's answers. */
  readonly environment: Environment;
  readonly differences: readonly Difference[];
  /** How many of the plan's variables the repository gives another value, or none. */
  readonly strangers: number;
  /** None of its code is at hand, so any plan fits. */
  readonly isBlind?: boolean;
}

/** The fit in the environment that the plan was most likely made in. Each Terragrunt unit must be a root of its own. */
export async function fitOf({ folder, environments }: Root, terms: Terms): Promise<Fit> {
  const { workspace, file, fetchModule } = terms;
  const [first = { name: "", varFiles: [] }] = environments;
  const plain = first.terragrunt ? first : { name: "", varFiles: first.varFiles.filter(isAutomatic) };
  const all = new Set(keysAt(file.configuration, "variables"));
  const plan = new PlanAnswers(file, { variables: all, sets: new Set() });
  const files = new Files(workspace);
  const { node, unit } = await loadRoot(files, folder, { ...plain, plan }, fetchModule);
  const scope = newScope({ files, budget: new Budget(), folder: node.module.folder });
  const differences = differencesIn(node, file.configuration, scope, unit !== undefined);
  if (differences.length > 0) return { folder, environment: plain, differences, strangers: all.size };

  const valuesBy = (inputs: Inputs) =>
    blocksOfType(node.module, "variable").map((block) => {
      const value = withinLimits(block.header, scope, () =>
        variableValue(block, { inputs, module: "", openness: () => "none" }, scope),
      );
      return { name: block.labels[0] ?? "", text: isKnown(value) ? canonical(value) : undefined };
    });
  const planned = valuesBy(rootInputs(files, { varFiles: [], plan }));
  const judged = [...environments, plain].map((environment) => {
    const own = valuesBy(rootInputs(files, { ...environment, environment: unit?.inputs() }));
    const others = own.filter(({ text }, index) => text === undefined || text !== planned[index]?.text);
    const variables = new Set(others.map(({ name }) => name));
    const named = environment.varFiles.filter((path) => !plain.varFiles.includes(path));
    const assigned = named.flatMap((path) => files.parse(path)?.attributes ?? []);
    // A var file that gives one other value is another environment's, and a fix there would mend nothing.
    const isRefuted = !environment.variables && assigned.some(({ name }) => variables.has(name));
    return { environment, variables, rank: isRefuted ? Infinity : variables.size, size: named.length };
  });
  const [best] = judged.toSorted((a, b) => a.rank - b.rank || a.size - b.size);
  const { name, varFiles, terragrunt } = best?.environment ?? plain;
  const environment = { name: varFiles.length > plain.varFiles.length || terragrunt ? name : "", varFiles, terragrunt };
  const trial = { ...terms, folder, node, variables: best?.variables ?? all };
  const isBlind = node.module.blocks.size === 0 && keysAt(file.configuration).length > 0;
  return { ...(await inLikeliestWorkspace(environment, environments, trial)), isBlind };
}

interface Trial extends Terms {
  readonly folder: string;
  readonly node: ModuleNode;
  readonly variables: ReadonlySet<string>;
}

/** The selected one, or else the only one that the code names and the plan agrees with. Otherwise it stays unknown. */
async function inLikeliestWorkspace(
  environment: Environment,
  known: readonly Environment[],
  trial: Trial,
): Promise<Fit> {
  const selected = trial.workspaceAt(trial.folder);
  const fit = selected === undefined ? undefined : await withBestTypes({ ...environment, workspace: selected }, trial);
  if (fit?.differences.length === 0) return fit;
  const named = distinctBy(known, ({ workspace }) => workspace).filter(({ workspace }) => workspace !== undefined);
  const agreeing: Fit[] = [];
  for (const { workspace } of named) {
    const each = await withBestTypes({ ...environment, workspace }, trial);
    if (each.differences.length === 0 && agreeing.push(each) > 1) break;
  }
  return (agreeing.length === 1 && agreeing[0]) || withBestTypes(environment, trial);
}

/** JSON does not tell a set from a list. Those attributes are sets with which the evaluation comes closest to the plan. */
async function withBestTypes(environment: Environment, trial: Trial): Promise<Fit> {
  let best = await attempt(environment, new Set(), trial);
  const { maybeSets } = best;
  const guesses = [maybeSets, ...maybeSets.slice(0, maybeSets.length > 1 ? MOST_SETS_TRIED : 0).map((name) => [name])];
  for (const guess of guesses) {
    if (best.misses === 0 || guess.length === 0) break;
    const sets = new Set(best.sets);
    for (const name of guess) if (!sets.delete(name)) sets.add(name);
    const next = await attempt(environment, sets, trial);
    if (next.misses < best.misses) best = next;
  }
  return best.fit;
}

async function attempt(environment: Environment, sets: ReadonlySet<string>, trial: Trial) {
  const { workspace, file, fetchModule, folder, node, variables } = trial;
  const plan = new PlanAnswers(file, { variables, sets });
  const root = { folder, environments: [{ ...environment, plan }] };
  const { resources, notices } = await evaluateRoot(workspace, root, { ...environment, plan }, { fetchModule });
  const gaps = new Map<string, Gaps>();
  const differences: Difference[] = [];
  let failures = 0;
  for (const resource of resources) {
    const { address, block, enabled } = resource;
    const planned = file.instances.get(address);
    if (planned?.after && planned.action !== "left-out") {
      const found = compared(
        withChangesIgnored(resource, planned, file),
        attributesOf(file, planned.after, address, resource),
      );
      gaps.set(address, found.gaps);
      failures += found.gaps.failures.size;
      if (found.difference) differences.push({ folder, span: found.difference });
    } else if (enabled === "on" && (planned ? planned.isOrphan : file.isComplete && block.type === "resource")) {
      differences.push({ folder, span: block.header });
    }
  }
  // Past a limit, the code may have instances that were not evaluated.
  const extra = notices.some(({ kind }) => kind === "limit") ? [] : [...file.instances.values()];
  for (const planned of extra.filter((each) => checkedTypeIn(each) && !each.isData && !gaps.has(each.address))) {
    const { span, isDeclared } = standingOf(planned, node, true);
    if (isDeclared && planned.after && planned.action !== "left-out") differences.push({ folder, span });
  }
  const answers = new PlanAnswers(file, { variables, sets, gaps });
  const fit = { folder, environment: { ...environment, plan: answers }, differences, strangers: variables.size };
  const misses = differences.length + failures + plan.failedRepetitions;
  return { fit, sets, misses, maybeSets: [...plan.maybeSets] };
}
