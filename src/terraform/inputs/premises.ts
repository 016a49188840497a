import type { Block, SyntaxNode } from "../../hcl/syntax.ts";
import { attributeOf, childNodes, constantText } from "../../hcl/walk.ts";
import { oncePer } from "../../memo.ts";
import { written } from "../../value/build.ts";
import { fromJson, withValueAt } from "../../value/tree.ts";
import { ANY, type Type } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Json, Origin, Path, UnknownValue, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { EvaluationError } from "../error.ts";
import type { Computed, SharedValues } from "../expressions/failure.ts";
import { Forks, type Source } from "./forks.ts";
import { Journal, type Trace } from "./journal.ts";
import { type Assumption, type Input, inputBelow, inputKey, isAssumed } from "./model.ts";
import { isBlank, isPlaceholder } from "./open-defaults.ts";

/** How an evaluation's inputs differ from those that the repository gives. */
export interface Terms {
  readonly assumptions?: readonly Assumption[];
  /** The open defaults in whose place an unknown stands. `unassumed`: but for a blank that is assumed itself. */
  readonly opens?: "all" | "unassumed" | readonly Input[];
  /** Forks are noted for every variable, and not only for those of the root that nothing sets. */
  readonly watchesAll?: boolean;
  /** It is there to check a resource that is really off. */
  readonly switchesOn?: boolean;
}

/** Which of a module's defaults only hold the place of what a caller elsewhere passes. */
export type Openness = "none" | "placeholders" | "empties too";

/** One variable of one module instance. */
export interface Variable {
  readonly block: Block;
  readonly module: string;
  readonly type: Type;
  readonly isDefault: boolean;
  /** Nothing gives it a value, whether or not it has a default. */
  readonly isUnset: boolean;
  readonly openness: () => Openness;
}

/** What the evaluations of one root module have in common, so that each computes only what its assumptions change. */
export class Common {
  readonly sources = new WeakMap<Origin, Source>();
  readonly values = new Map<string, Computed>();
}

/** Settles the variables of one evaluation by its terms, and notes what else they could be. */
export class Premises implements SharedValues {
  readonly journal = new Journal();
  readonly forks: Forks;
  /** A variable's type does not take what is assumed. */
  isRefused = false;
  /** Equal for two evaluations that treat a variable alike, if neither assumes anything of it. */
  readonly #mode: string;

  constructor(
    readonly terms: Terms = {},
    readonly common?: Common,
  ) {
    const { assumptions = [], opens, watchesAll, switchesOn } = terms;
    this.forks = new Forks(this.journal, common?.sources ?? new WeakMap());
    this.#mode = JSON.stringify([assumptions.length > 0, opens, watchesAll, switchesOn]);
  }

  recall(name: string): Computed | undefined {
    const computed = this.common?.values.get(this.#mode + name);
    return computed && this.#leavesAlone(computed.trace) ? computed : undefined;
  }

  keep(name: string, computed: Computed): void {
    // The name of an instance's part does not say what its `each` is.
    if (this.common && !name.includes("[") && this.#leavesAlone(computed.trace))
      this.common.values.set(this.#mode + name, computed);
  }

  #leavesAlone(trace: Trace): boolean {
    return (this.terms.assumptions ?? []).every(({ input }) => !reachOf(trace).has(input.module || input.variable));
  }

  /** `retype` converts a value to the variable's type. */
  settle(variable: Variable, given: Value, retype: (value: Value) => Value): Value {
    const { block, module, isDefault, isUnset } = variable;
    const whole = wholeOf(variable);
    let value = this.#assumed(variable, given, retype);
    const isOwn = this.terms.watchesAll && !this.forks.sourceOf(value);
    this.journal.note({ reading: { input: whole, value: isOwn ? value : undefined } });
    if (this.terms.watchesAll || (isUnset && module === "")) {
      const allowed = (input: Input) => allowedBy(block, input);
      value = mapParts(value, whole, (part, input) => [this.forks.mark(part, { input, allowed }), true]);
    }
    const mayBeOpen = isDefault && (module === "" || variable.openness() !== "none");
    const hasBlanks = mayBeOpen || this.#isChanged(module);
    // What an example passes is often a placeholder too.
    if (!hasBlanks && (module === "" || variable.openness() === "none")) return value;
    return mapParts(value, whole, (part, input) => {
      const isOpen = hasBlanks ? this.#isOpen(part, variable) : isPlaceholder(part);
      return [(isOpen && this.#opened(input, firstSpan(part.origin), variable)) || part, !isOpen];
    });
  }

  /** The unknown, if any, that takes the place of an optional attribute which a given value leaves out. */
  unset(variable: Variable, name: string, type: Type, fallback: Value | undefined, span: Span): Value | undefined {
    const isOpen = fallback ? this.#isOpen(fallback, variable) : variable.openness() === "empties too";
    if (variable.isDefault || this.#isChanged(variable.module) || !isOpen) return undefined;
    return this.#opened(inputBelow(wholeOf(variable), name), fallback?.origin.span ?? span, variable, type);
  }

  /** Whoever gives a module one other input fills in the blanks beside it too, wherever they are written. */
  #isChanged(module: string): boolean {
    return this.terms.assumptions?.some(({ input }) => module === "" || input.module === module) ?? false;
  }

  #isOpen(value: Value, { module, openness }: Variable): boolean {
    if (this.#isChanged(module)) return isBlank(value) || isPlaceholder(value);
    return isBlank(value) ? openness() === "empties too" : isPlaceholder(value) && openness() !== "none";
  }

  #opened(input: Input, span: Span, variable: Variable, type?: Type): Value | undefined {
    this.journal.note({ open: { input, span } });
    const { opens = [], assumptions = [] } = this.terms;
    const isUnknown =
      typeof opens === "string"
        ? opens === "all" || !isAssumed(input, assumptions)
        : opens.some((each) => inputKey(each) === inputKey(input));
    return isUnknown ? unknownFor(input, variable, type) : undefined;
  }

  #assumed(variable: Variable, given: Value, retype: (value: Value) => Value): Value {
    const own = (this.terms.assumptions ?? []).filter(
      ({ input }) => input.module === variable.module && input.variable === variable.block.labels[0],
    );
    let value = given;
    for (const { input, is } of own) {
      if (value.kind === "unknown" && input.path.length > 0) continue;
      const other = typeof is === "string" ? unknownFor(input, variable) : undefined;
      if (other && is === "other") this.forks.markAsOther(other.marker);
      const part = typeof is === "string" ? other : fromJson(is.value, written(variable.block.header));
      try {
        const changed = withValueAt(value, input.path, part);
        // An unknown of no type would cost the values beside it theirs.
        value = other ? changed : retype(changed);
      } catch (error) {
        if (!(error instanceof EvaluationError)) throw error;
        this.isRefused = true;
      }
    }
    return value;
  }
}

/** The root's variables that a value rests on, and the called modules. One assumption opens all of a module's blanks. */
const reachOf = oncePer(
  (trace: Trace) => new Set(trace.readings(true).map(({ input }) => input.module || input.variable)),
);

function wholeOf({ module, block }: Variable): Input {
  return { module, variable: block.labels[0] ?? "", path: [] };
}

function unknownFor(input: Input, { block, type }: Variable, own = typeAt(type, input.path)): UnknownValue {
  return unknown(`${input.module}:var.${[input.variable, ...input.path].join(".")}`, written(block.header), own);
}

function typeAt(type: Type, [step, ...rest]: Path): Type {
  if (step === undefined) return type;
  if ("element" in type) return typeAt(type.element, rest);
  if (type.kind === "tuple") return typeAt(type.elements[Number(step)] ?? ANY, rest);
  return typeAt((type.kind === "object" && type.attributes.get(String(step))) || ANY, rest);
}

function firstSpan(origin: Origin): Span {
  let first = origin;
  while (first.from) first = first.from;
  return first.span;
}

/** Changes a value and its parts, parents first. The members of a set have no path, and are no inputs of their own. */
export function mapParts(
  whole: Value,
  input: Input,
  change: (part: Value, input: Input) => readonly [changed: Value, goesOn: boolean],
): Value {
  const [value, goesOn] = change(whole, input);
  if (!goesOn || value.kind === "set") return value;
  const inner = (part: Value, step: string | number): Value => mapParts(part, inputBelow(input, step), change);
  if ("items" in value) return { ...value, items: value.items.map(inner) };
  if (!("entries" in value)) return value;
  const entries = Array.from(
    value.entries,
    ([name, { key, value: part }]) => [name, { key, value: inner(part, name) }] as const,
  );
  return { ...value, entries: new Map(entries) };
}

/** The texts in the lists and comparisons of the validations that are about an input. Whether they pass is asked later. */
function allowedBy({ body }: Block, { path }: Input): Json[] | undefined {
  const name = path.findLast((step) => typeof step === "string");
  const conditions = body.blocks
    .flatMap((block) => (block.type === "validation" && attributeOf(block.body, "condition")) || [])
    .map(nodesIn)
    .filter((nodes) => name === undefined || nodes.some((node) => node.kind === "member" && node.name === name));
  if (conditions.length === 0) return undefined;
  return conditions.flat().flatMap((node) => {
    const isEquality = node.kind === "binary" && node.operator === "==";
    const listed = node.kind === "tuple" ? node.items : isEquality ? [node.left, node.right] : [];
    return listed.flatMap((each): Json[] => {
      const text = constantText(each);
      return text ? [text] : each.kind === "number" && node.kind === "tuple" ? [Number(each.digits)] : [];
    });
  });
}

function nodesIn(node: SyntaxNode): SyntaxNode[] {
  return [node, ...childNodes(node).flatMap(nodesIn)];
}
