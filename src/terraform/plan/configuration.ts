// Holds a module against what a plan repeats of it: its blocks, and the constants and references of their arguments.

import type { Block, Expression, SyntaxNode } from "../../hcl/syntax.ts";
import { attributeOf, childNodes, referencesIn } from "../../hcl/walk.ts";
import { NOWHERE } from "../../value/build.ts";
import { isJsonObject, jsonAt, jsonList, jsonText } from "../../value/path.ts";
import type { Json, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { withinLimits } from "../expressions/failure.ts";
import { Failures } from "../expressions/failures.ts";
import type { Scope } from "../expressions/scope.ts";
import { checkedTypeOf, type Module } from "../modules/module.ts";
import type { ModuleNode } from "../modules/tree.ts";
import { variableValue } from "../modules/variables.ts";
import { Gaps } from "./gaps.ts";
import { keysAt } from "./json.ts";
import { Secrets, valueIn } from "./values.ts";

/** Where the code is not the plan's. With no span, the plan has a block that the module's folder lacks. */
export interface Difference {
  readonly folder: string;
  readonly span?: Span;
}

const COMPARED = /^(resource|data|module|variable|output)\./;
const META = /^(count|for_each|provider|providers|depends_on|source|version)$/;
/** A pipeline may set how a release is waited for in an override file, which its next job does not have. */
const WAITING = /^(wait|wait_for_jobs|atomic|timeout|disable_webhooks)$/;
const REFERENCE = /^(?:data\.)?[^.[]+\.[^.[]+/;

/** `scope` has no names. `mayLackBlocks`: Terragrunt generates files beside the root module's own. */
export function differencesIn(
  { module, children }: ModuleNode,
  configuration: Json | undefined,
  scope: Scope,
  mayLackBlocks = false,
): Difference[] {
  const { folder, complete } = module;
  const planned = blocksIn(configuration);
  const own = blocksOf(module);
  const lacking = complete && !mayLackBlocks ? [...planned.keys()].filter((key) => !own.has(key)) : [];
  const differing = [...own].flatMap(([key, block]): Difference[] => {
    const other = planned.get(key);
    const span = other === undefined ? block.header : differingPart(block, other, module, scope);
    if (span) return [{ folder, span }];
    const child = block.type === "module" ? children.get(block.labels[0] ?? "") : undefined;
    const inner = jsonAt(other, ["module"]);
    return child && inner ? differencesIn(child, inner, scope) : [];
  });
  return [...differing, ...lacking.map(() => ({ folder }))];
}

function blocksIn(module: Json | undefined): Map<string, Json> {
  const named = (type: string, field: string) =>
    keysAt(module, field).map((name) => [`${type}.${name}`, jsonAt(module, [field, name]) ?? null] as const);
  const resources = jsonList(jsonAt(module, ["resources"])).map((resource) => {
    const [mode, type, name] = ["mode", "type", "name"].map((field) => jsonText(jsonAt(resource, [field])));
    return [`${mode === "managed" ? "resource" : mode}.${type}.${name}`, resource] as const;
  });
  const all = [
    ...resources,
    ...named("module", "module_calls"),
    ...named("variable", "variables"),
    ...named("output", "outputs"),
  ];
  return new Map(all.filter(([key]) => COMPARED.test(key)));
}

/** A `check` block may hold a data source. */
function blocksOf({ blocks }: Module): Map<string, Block> {
  const all = [...blocks.values()].flatMap((block) => (block.type === "check" ? block.body.blocks : block));
  const keyed = all.map((block) => [[block.type, ...block.labels].join("."), block] as const);
  return new Map(keyed.filter(([key]) => COMPARED.test(key)));
}

function differingPart(block: Block, planned: Json, module: Module, scope: Scope): Span | undefined {
  const { type, body, header } = block;
  if (type === "variable") {
    const fallback = attributeOf(body, "default");
    const value = () => variableValue(block, { inputs: () => undefined, module: "", openness: () => "none" }, scope);
    return fallback && isOther(value, jsonAt(planned, ["default"]), header, scope) ? fallback.span : undefined;
  }
  // Only a provider's schema tells the arguments of JSON from its blocks.
  if (type === "output" || header.file.endsWith(".json")) return undefined;
  const isMeta = (name: string) => META.test(name) && (type === "module" || (name !== "source" && name !== "version"));
  const expressionOf = (name: string) => jsonAt(planned, isMeta(name) ? [`${name}_expression`] : ["expressions", name]);
  // Some other providers take an argument in the place of blocks.
  const showsAll = type === "module" || checkedTypeOf(block) !== undefined;
  const differing = body.attributes.find(({ name, value }) => {
    const other = expressionOf(name);
    if (showsAll && WAITING.test(name)) return false;
    if (other === undefined) return showsAll && !isMeta(name);
    const constant = () => evaluate(value, { ...scope, failures: new Failures() });
    return isOther(constant, jsonAt(other, ["constant_value"]), header, scope) || refersOtherwise(value, other, module);
  });
  const isLacking = (name: string) => !WAITING.test(name) && isArgument(expressionOf(name)) && !attributeOf(body, name);
  const lacksOne = showsAll && [...keysAt(planned, "expressions"), "count", "for_each"].some(isLacking);
  return differing?.span ?? (lacksOne ? header : undefined);
}

/** A block has the names of its arguments in the place of these. */
function isArgument(json: Json | undefined): boolean {
  return isJsonObject(json) && ("references" in json || "constant_value" in json);
}

function isOther(own: () => Value, json: Json | undefined, span: Span, scope: Scope): boolean {
  if (json === undefined) return false;
  const planned = valueIn({ json }, { origin: NOWHERE, secrets: new Secrets([]), identity: "" });
  scope.run.budget.startResource();
  return !new Gaps().learn(withinLimits(span, scope, own), planned);
}

function refersOtherwise(expression: Expression, planned: Json, { blocks, locals }: Module): boolean {
  if (!isJsonObject(planned) || (!isArgument(planned) && Object.keys(planned).length > 0)) return false;
  const hidden = loopNamesIn(expression);
  const isDeclared = (name: string): boolean =>
    name.startsWith("local.")
      ? locals.has(name.slice("local.".length))
      : [name.replace(/^var\./, "variable."), `resource.${name}`].some((key) => blocks.has(key));
  const declaredOf = (names: readonly string[]): string =>
    String(
      [...new Set(names.map((name) => REFERENCE.exec(name.replace(/^resource\./, ""))?.[0] ?? ""))]
        .filter((name) => isDeclared(name) && !hidden.some((each) => name.startsWith(`${each}.`)))
        .sort(),
    );
  return declaredOf(referencesIn(expression)) !== declaredOf(jsonList(jsonAt(planned, ["references"])).map(String));
}

/** A loop may call its item `var`. */
function loopNamesIn(node: SyntaxNode): string[] {
  const own = node.kind === "for" || node.kind === "repeat" ? [node.valueName, node.keyName ?? node.valueName] : [];
  return [...own, ...childNodes(node).flatMap(loopNamesIn)];
}

/** How many of the blocks of the plan's root module this one has too. */
export function sharedBlocks(module: Module, configuration: Json | undefined): number {
  const own = blocksOf(module);
  return [...blocksIn(configuration).keys()].filter((key) => own.has(key)).length;
}
