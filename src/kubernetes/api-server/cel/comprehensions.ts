// The macros that the parser leaves as calls: those with two variables, and those of lists and optionals.
import type { Scope } from "./evaluate.ts";
import { sortedBy } from "./functions/lists.ts";
import { type Expr, unusualCall } from "./library.ts";
import { every, type RuleBudget, Stop, some } from "./outcome.ts";
import { asKey, Dict, type Key, List, type Operand, Optional, type Slot, slotOf, truthOf } from "./value.ts";

type Entry = readonly [key: Slot, value: Slot];

const NAMES = /^(all|exists|exists_one|existsOne|transform(List|Map|MapEntry)|sortBy|optMap|optFlatMap)$/;

export function isComprehension(name: string): boolean {
  return NAMES.test(name);
}

/** The indexes and items, or keys and values, that are surely there. `isOpen` says that there may be more. */
export function entriesOf(range: Operand, budget: RuleBudget): { entries: Entry[]; isOpen: boolean } {
  if (!(range instanceof List || range instanceof Dict)) throw Stop.gap("it loops over a single value");
  const keyed = [...range.slots.entries()];
  budget.spend(keyed.length / 4);
  const entries = keyed
    .filter(([, { isUnknown }]) => !isUnknown)
    .map(([key, slot]): Entry => [{ ...slotOf(typeof key === "number" ? BigInt(key) : key), path: slot.path }, slot]);
  return { entries, isOpen: range.isOpen };
}

export function comprehend(
  name: string,
  range: Operand,
  args: readonly Expr[],
  scope: Scope,
  evaluate: (expr: Expr | undefined, scope: Scope) => Operand,
  budget: RuleBudget,
): Operand {
  const [first, second] = args.map(({ exprKind }) => (exprKind.case === "identExpr" ? exprKind.value.name : undefined));
  if (!first) throw unusualCall(name);
  const lastWith = (slot: Slot) => evaluate(args.at(-1), { name: first, slot, outer: scope });
  if (range instanceof Optional && name.startsWith("opt")) {
    if (range.value === undefined) return range;
    return name === "optMap" ? new Optional(lastWith(slotOf(range.value))) : lastWith(slotOf(range.value));
  }
  if (range instanceof List && name === "sortBy") return sortedBy(range, range.slots.map(lastWith), budget);
  if (!second || args.length < 3) throw unusualCall(name);

  const { entries, isOpen } = entriesOf(range, budget);
  // An unknown item moves the indexes of those after it.
  if (isOpen && range instanceof List) throw Stop.UNKNOWN;
  const at = ([key, slot]: Entry, expr = args.at(-1)) =>
    evaluate(expr, { name: second, slot, outer: { name: first, slot: key, outer: scope } });
  const holds = (entry: Entry) => truthOf(at(entry));
  if (name === "all" && !every(entries, holds)) return false;
  if (name === "exists" && some(entries, holds)) return true;
  if (isOpen) throw Stop.UNKNOWN;
  if (name === "all" || name === "exists") return name === "all";
  if (name.startsWith("exists")) return entries.filter(holds).length === 1;

  const kept = args.length === 4 ? entries.filter((entry) => truthOf(at(entry, args[2]))) : entries;
  if (name === "transformList") return List.of(kept.map((entry) => at(entry)));
  if (name === "transformMap")
    return new Dict(new Map(kept.map((entry) => [asKey(entry[0].read()), slotOf(at(entry))])));
  const merged = new Map<Key, Slot>();
  for (const part of kept.map((entry) => at(entry))) {
    if (!(part instanceof Dict)) throw unusualCall(name);
    budget.spend(part.size);
    for (const [key, slot] of part.slots) {
      if (merged.has(key)) throw Stop.error("a key already exists");
      merged.set(key, slot);
    }
  }
  return new Dict(merged);
}
