import { LIMITS } from "../../../limits.ts";
import { oncePer } from "../../../memo.ts";
import type { Path } from "../../../value/value.ts";
import { comprehend, entriesOf, isComprehension } from "./comprehensions.ts";
import { callFunction, isFunction } from "./functions/call.ts";
import { constantOf, type Expr, OPTIONAL } from "./library.ts";
import { attempt, every, type RuleBudget, Stop, some } from "./outcome.ts";
import { unescaped } from "./typed.ts";
import { asKey, Dict, type Key, List, type Operand, Optional, type Slot, slotOf, truthOf } from "./value.ts";

type Node<Case> = Extract<Expr["exprKind"], { case: Case }>["value"];

/** The variables, the innermost first. */
export interface Scope {
  readonly name: string;
  readonly slot: Slot;
  readonly outer?: Scope;
}

const constants = oncePer(constantOf);

/** One run of an expression. It throws a Stop where it has no value, and a LimitError past the budget. */
export class Evaluation {
  /** The places in the object that it has asked for, whether they are there or not, in that order. */
  readonly reads: Path[] = [];
  readonly #budget: RuleBudget;
  #depth = 0;

  constructor(budget: RuleBudget) {
    this.#budget = budget;
  }

  of(expr: Expr | undefined, scope: Scope): Operand {
    this.#budget.spend(1);
    this.#depth += 1;
    try {
      if (!expr || this.#depth > LIMITS.syntaxNesting) throw Stop.gap("it is nested too deeply");
      return this.#evaluate(expr, scope);
    } finally {
      this.#depth -= 1;
    }
  }

  #evaluate(expr: Expr, scope: Scope): Operand {
    const node = expr.exprKind;
    switch (node.case) {
      case "identExpr": {
        const slot = variable(node.value.name, scope);
        return slot ? this.#read(slot) : constants(expr);
      }
      case "selectExpr": {
        const { operand, field, testOnly } = node.value;
        if (operand && nameOf(operand) === "google.protobuf") return constants(expr);
        const container = this.of(operand, scope);
        if (testOnly) return this.#findOptional(container, field) !== undefined;
        return this.#select(container, field, field);
      }
      case "callExpr":
        return this.#call(node.value, scope);
      case "listExpr":
        return new List(node.value.elements.flatMap((element) => this.#member(element, element, scope) ?? []));
      case "structExpr":
        return this.#map(node.value, scope);
      case "comprehensionExpr":
        return this.#fold(node.value, scope);
      default:
        return constants(expr);
    }
  }

  #read(slot: Slot): Operand {
    if (slot.path) this.reads.push(slot.path);
    return slot.read();
  }

  #find(container: Operand, key: Operand): Slot | undefined {
    if (container instanceof List && typeof key === "bigint") {
      if (container.isOpen) throw Stop.UNKNOWN;
      return container.slots[Number(key)];
    }
    if (!(container instanceof Dict)) throw Stop.gap("it looks into a value that has no fields");
    const { origin } = container;
    if (typeof key === "string") this.#budget.spendOnText(key.length);
    const name = origin?.declares && typeof key === "string" ? unescaped(key) : asKey(key);
    // The server would refuse the CRD, not the object.
    if (origin?.declares?.(String(name)) === false) throw Stop.gap("it reads a field that the CRD does not declare");
    const slot = container.find(name);
    if (origin) this.reads.push(slot?.path ?? [...origin.path, String(name)]);
    return slot;
  }

  #findOptional(container: Operand, key: Operand): Slot | undefined {
    const inner = container instanceof Optional ? container.value : container;
    return inner === undefined ? undefined : this.#find(inner, key);
  }

  /** Once a chain has met an optional, the rest of it is optional too. */
  #select(container: Operand, key: Operand, field?: string): Operand {
    if (container instanceof Optional) return new Optional(this.#findOptional(container, key)?.read());
    const slot = this.#find(container, key);
    if (slot) return this.#read(slot);
    throw Stop.error(container instanceof List ? "index out of bounds" : `no such key${field ? `: ${field}` : ""}`);
  }

  #call({ function: name, target, args }: Node<"callExpr">, scope: Scope): Operand {
    const [first, second, third] = args;
    const holds = (expr: Expr | undefined): boolean => truthOf(this.of(expr, scope));
    if (name === "_&&_") return every(args, holds);
    if (name === "_||_") return some(args, holds);
    if (name === "_?_:_") return this.of(holds(first) ? second : third, scope);
    if (name === "@not_strictly_false") return attempt(() => holds(first)) !== false;
    if (name === "_[_]") {
      const [container, optionalKey] = [this.of(first, scope), optionalIn(second)];
      if (!optionalKey) return this.#select(container, this.of(second, scope));
      return new Optional(this.#findOptional(container, this.of(optionalKey, scope))?.read());
    }
    const operands = () => args.map((arg) => this.of(arg, scope));
    if (!target) return callFunction(name, operands(), false, this.#budget);
    const qualified = `${nameOf(target)}.${name}`;
    if (isFunction(qualified)) return callFunction(qualified, operands(), false, this.#budget);

    const receiver = this.of(target, scope);
    if (name === OPTIONAL) return new Optional(this.#findOptional(receiver, this.of(first, scope))?.read());
    if (receiver instanceof Optional && (name === "or" || name === "orValue"))
      return receiver.value === undefined ? this.of(first, scope) : name === "or" ? receiver : receiver.value;
    if (isComprehension(name))
      return comprehend(name, receiver, args, scope, (expr, inner) => this.of(expr, inner), this.#budget);
    return callFunction(name, [receiver, ...operands()], true, this.#budget);
  }

  /** An item or an entry of a literal. One that is marked as optional is left out if it has no value. */
  #member(marked: Expr | undefined, value: Expr | undefined, scope: Scope): Slot | undefined {
    if (!optionalIn(marked)) return slotOf(this.of(value, scope));
    const optional = this.of(optionalIn(value) ?? value, scope);
    if (!(optional instanceof Optional)) throw Stop.gap("it marks a value as optional that is not");
    return optional.value === undefined ? undefined : slotOf(optional.value);
  }

  #map({ entries, messageName }: Node<"structExpr">, scope: Scope): Dict {
    if (messageName) throw Stop.gap("it builds an object");
    const slots = new Map<Key, Slot>();
    for (const { keyKind, value } of entries) {
      const key = keyKind.case === "mapKey" ? keyKind.value : undefined;
      const slot = this.#member(key, value, scope);
      if (slot) slots.set(asKey(this.of(optionalIn(key) ?? key, scope)), slot);
    }
    return new Dict(slots);
  }

  /** The parser turns `all`, `exists`, `exists_one`, `map` and `filter` with one variable into such a loop. */
  #fold(loop: Node<"comprehensionExpr">, scope: Scope): Operand {
    const range = this.of(loop.iterRange, scope);
    const { entries, isOpen } = entriesOf(range, this.#budget);
    let sum: Operand | Stop = this.of(loop.accuInit, scope);
    const read = (): Operand => {
      if (sum instanceof Stop) throw sum;
      return sum;
    };
    const outer = { name: loop.accuVar, slot: { read }, outer: scope };
    const goesOn = () => this.of(loop.loopCondition, outer) === true;
    for (const [key, item] of entries) {
      const inner = { name: loop.iterVar, slot: range instanceof List ? item : key, outer };
      sum = attempt(() => this.of(loop.loopStep, inner));
      if (!goesOn()) return this.of(loop.result, outer);
    }
    if (isOpen) throw Stop.UNKNOWN;
    return this.of(loop.result, outer);
  }
}

/** Whether the expression names a variable. */
export function names(name: string, expr: Expr): boolean {
  const open: (Expr | undefined)[] = [expr];
  while (open.length > 0) {
    const node = open.pop()?.exprKind;
    if (node?.case === "identExpr" && node.value.name === name) return true;
    if (node?.case === "selectExpr") open.push(node.value.operand);
    if (node?.case === "callExpr") open.push(node.value.target, ...node.value.args);
    if (node?.case === "listExpr") open.push(...node.value.elements);
    if (node?.case === "comprehensionExpr") open.push(node.value.iterRange, node.value.loopStep);
    if (node?.case === "structExpr")
      for (const { keyKind, value } of node.value.entries)
        open.push(value, keyKind.case === "mapKey" ? keyKind.value : undefined);
  }
  return false;
}

function variable(name: string, scope: Scope | undefined): Slot | undefined {
  return !scope || scope.name === name ? scope?.slot : variable(name, scope.outer);
}

/** A name of one or two parts, such as `sets`. */
function nameOf({ exprKind: node }: Expr): string | undefined {
  if (node.case === "identExpr") return node.value.name;
  const first = node.case === "selectExpr" ? node.value.operand?.exprKind : undefined;
  return node.case === "selectExpr" && first?.case === "identExpr"
    ? `${first.value.name}.${node.value.field}`
    : undefined;
}

/** The `a` of `?a`. */
function optionalIn(expr: Expr | undefined): Expr | undefined {
  const [mark, , inner] = expr?.exprKind.case === "callExpr" ? expr.exprKind.value.args : [];
  return mark && nameOf(mark) === OPTIONAL ? inner : undefined;
}
