import type { Expression } from "../../hcl/syntax.ts";
import { LIMITS } from "../../limits.ts";
import { scalarText } from "../../value/text.ts";
import { hasMarker, markerFor } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { Budget } from "../expressions/budget.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { withinLimits } from "../expressions/failure.ts";
import type { Files } from "../files.ts";
import { ModuleInstance } from "../modules/instance.ts";
import type { Module } from "../modules/module.ts";
import { rootInputs } from "./inputs.ts";
import { WorkspaceUses } from "./workspace-uses.ts";

type Evaluate = (expression: Expression) => Value;

/** The workspaces that a root module's code names, as the keys of maps or in comparisons. */
export function workspacesOf(files: Files, module: Module, varFiles: readonly string[]): string[] {
  const inputs = rootInputs(files, { varFiles });
  const run = { files, budget: new Budget(), folder: module.folder };
  const evaluatorFor = (workspace?: string): Evaluate => {
    const node = { module, children: new Map(), leadsToResources: true };
    const { scope } = new ModuleInstance({ run, workspace, hasGeneratedFiles: true, moduleInstances: 0 }, node, inputs);
    return (expression) => withinLimits(expression.span, scope, () => evaluate(expression, scope));
  };
  const uses = new WorkspaceUses(module);
  const open = evaluatorFor();
  const found = uses.choices().map(({ key, among, isExhaustive }) => {
    const affixes = uses.affixes(key).flatMap((affix) => namesIn(open(affix)));
    // A comparison with a part of the workspace's name, such as its last word, does not tell the rest.
    const takesBareName = isExhaustive || scalarText(open(key)) === markerFor("terraform.workspace");
    const names = namesIn(open(among)).flatMap((name) => {
      const guesses = [...affixes.flatMap((affix) => [affix + name, name + affix]), ...(takesBareName ? [name] : [])];
      // Only what really leads to the name counts. `trimprefix` lets the bare name through too, so that is tried last.
      return (
        guesses.slice(-LIMITS.workspacesPerRoot).find((guess) => scalarText(evaluatorFor(guess)(key)) === name) ?? []
      );
    });
    return { names, isExhaustive };
  });
  const exhaustive = found.filter(({ isExhaustive }) => isExhaustive).flatMap(({ names }) => names);
  const others = found.flatMap(({ names }) => names);
  const all = exhaustive.length > 0 || others.length === 0 ? exhaustive : [...others, "default"];
  return [...new Set(all)].slice(0, LIMITS.workspacesPerRoot);
}

function namesIn(value: Value): string[] {
  const strings = ("items" in value ? value.items : [value]).filter(
    (item) => item.kind === "string" && !item.sensitive,
  );
  const names =
    "entries" in value && !value.sensitive
      ? [...value.entries.keys()]
      : strings.flatMap((item) => scalarText(item) ?? []);
  return names.filter((name) => name !== "" && !hasMarker(name)).slice(0, LIMITS.workspacesPerRoot);
}
