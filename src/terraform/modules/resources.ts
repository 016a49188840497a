import { posix } from "node:path";
import { LIMITS, LimitError } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import { string } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { markerFor } from "../../value/unknown.ts";
import { spanKey } from "../../workspace/span.ts";
import { surest } from "../expressions/failures.ts";
import { relativePath, resolvePath } from "../files.ts";
import { Common, Premises, type Terms } from "../inputs/premises.ts";
import { switchFor } from "../inputs/switch-on.ts";
import { type Instantiate, Trials } from "../inputs/trials.ts";
import type { EvaluatedBody, EvaluationFailure, ResourceInstance } from "../model.ts";
import { evaluateResourceBody, failuresOf } from "./body.ts";
import type { ModuleInstance } from "./instance.ts";
import { type BlockInstance, type Chain, instancesAlong, visitInstances, wayKey } from "./instances.ts";
import { checkedTypeOf } from "./module.ts";
import { connectionOf, helmExperiments } from "./provider.ts";
import { repetitionExpression } from "./repetition.ts";

const WORKING_FOLDER = markerFor("path.cwd");

/** What depends on the inputs, of one instance of a resource. */
export type Evaluated = Pick<ResourceInstance, keyof EvaluatedBody | "address" | "keys" | "enabled" | "failure">;

/** Every instance of the checked resource types, in the root module and below it. */
export function resourcesOf(root: ModuleInstance, instantiate: Instantiate): ResourceInstance[] {
  const found: ResourceInstance[] = [];
  const { files, folder: rootFolder } = root.deployment.run;
  const switchedOn = switcherFor(root, instantiate);
  visitInstances(root, {
    wants: (block) => checkedTypeOf(block) !== undefined,
    skip: (kind, { header }, reason) => files.notice(kind, header, reason),
    visit(instance) {
      const { block, calls, module, enabled, failure } = instance;
      const type = checkedTypeOf(block);
      if (!type) return;
      // With a plan, no other inputs count.
      if (enabled === "off" && root.deployment.plan) return;
      const switched = enabled === "off" && !failure ? switchedOn(instance) : undefined;
      for (const each of switched?.instances ?? [evaluateInstance(instance)]) {
        if (found.length >= LIMITS.instancesPerRoot) {
          throw new LimitError(
            `A root module has more than the limit of ${LIMITS.instancesPerRoot} resource instances`,
          );
        }
        found.push({
          ...each,
          ...{ calls, enabled, type, rootFolder, switch: switched?.by },
          provider: type === "helm_release" ? helmExperiments(block, module) : undefined,
          connection: connectionOf(block, module),
        });
      }
    },
  });
  return found;
}

export function evaluateInstance({ block, scope, address, keys, enabled, failure }: BlockInstance): Evaluated {
  scope.run.budget.startResource();
  const body = evaluateResourceBody(block, scope);
  const evaluated = withRelativeChart(body, scope.run.folder);
  return { ...evaluated, address, keys, enabled, failure: surest([failure, body.failure]) };
}

/**
 * Whoever gives a block other inputs fills in the blanks beside them too. So a failure that is gone with unknowns in their
 * place leaves an unknown like any other. A text that cannot be read or printed is for the search to judge.
 */
export function withBlanksExcused(
  instances: readonly Evaluated[],
  chain: Chain,
  terms: Terms,
  trials: Trials,
): readonly Evaluated[] {
  if (instances.every((each) => failuresOf(each).length === 0)) return instances;
  const opened = trials.run({ ...terms, opens: "all" }, (root) => instancesAlong(root, chain).map(evaluateInstance));
  const staying = new Set(opened?.flatMap(failuresOf).map(({ span }) => spanKey(span)));
  const kept = (failure: EvaluationFailure | undefined): EvaluationFailure | undefined => {
    const isAboutText = failure?.yaml || (failure?.interpolation && failure.interpolation.value?.kind !== "null");
    return failure && (isAboutText || staying.has(spanKey(failure.span))) ? failure : undefined;
  };
  const excused = <Body extends EvaluatedBody>(body: Body): Body => ({
    ...body,
    arguments: new Map(Array.from(body.arguments, ([name, each]) => [name, { ...each, failure: kept(each.failure) }])),
    blocks: body.blocks.map(excused),
  });
  return instances.map((each) => ({ ...excused(each), failure: kept(each.failure) }));
}

interface Switched {
  readonly by: ResourceInstance["switch"];
  /** Those that take its place. Absent if no inputs were found. */
  readonly instances?: readonly Evaluated[];
}

/** The first stand-in of a block that is off gives way to all the instances that inputs would give it. */
function switcherFor(root: ModuleInstance, instantiate: Instantiate): (off: BlockInstance) => Switched {
  const { budget, files } = root.deployment.run;
  const [trials, common] = [new Trials(instantiate), new Common()];
  const switches = new Memo<Switched["by"]>();
  const done = new Set<string>();
  return ({ block, calls, module }) => {
    const chain = { block, calls, prefix: lastOn(module).prefix };
    const span = repetitionExpression(block)?.span;
    // The blocks of a module mostly share a few conditions.
    const key = wayKey(chain) + (span ? files.text(span.file)?.slice(span.start, span.end) : "");
    const by = switches.get(key, () => switchFor(chain, trials));
    if (typeof by !== "object") return { by };
    if (done.has(key + spanKey(block.header))) return { by, instances: [] };
    done.add(key + spanKey(block.header));
    const terms = { assumptions: by, switchesOn: true };
    const instances = instancesAlong(instantiate(new Premises(terms, common), budget), chain).map(evaluateInstance);
    return { by, instances: withBlanksExcused(instances, chain, terms, trials) };
  };
}

/** The innermost module instance, on the way to this one, that is not off. */
function lastOn(module: ModuleInstance): ModuleInstance {
  const { caller } = module;
  if (!caller) return module;
  const outer = lastOn(caller.module);
  return outer === caller.module && outer.repetition(caller.call).enabled !== "off" ? module : outer;
}

/** A path from `path.cwd`, `abspath()` or Terragrunt is absolute, which means nothing outside the evaluator. */
function withRelativeChart(body: EvaluatedBody, rootFolder: string): EvaluatedBody {
  const args = new Map(body.arguments);
  for (const name of ["chart", "repository"]) {
    const argument = args.get(name);
    const text = argument && scalarText(argument.value);
    if (!text || argument.value.sensitive || !(posix.isAbsolute(text) || text.startsWith(WORKING_FOLDER))) continue;
    const path = resolvePath(rootFolder, text.replace(WORKING_FOLDER, "."));
    if (path.split("/")[0] === "..") continue;
    args.set(name, { ...argument, value: string(`./${relativePath(rootFolder, path)}`, argument.value.origin) });
  }
  return { ...body, arguments: args };
}
