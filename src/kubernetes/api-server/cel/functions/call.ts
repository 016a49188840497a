import { groupBy } from "../../../../collections.ts";
import { callStandard, spendOnCall, unusualCall } from "../library.ts";
import { type RuleBudget, Stop } from "../outcome.ts";
import { isScalar, type Operand } from "../value.ts";
import { ADDRESS_FUNCTIONS } from "./addresses.ts";
import { CORE_FUNCTIONS } from "./core.ts";
import { FORMAT_FUNCTIONS } from "./formats.ts";
import { LIST_FUNCTIONS } from "./lists.ts";
import { QUANTITY_FUNCTIONS } from "./quantities.ts";
import { TEXT_FUNCTIONS } from "./texts.ts";
import { URL_FUNCTIONS } from "./urls.ts";
import { VERSION_FUNCTIONS } from "./versions.ts";

const OVERLOADS = groupBy(
  [
    CORE_FUNCTIONS,
    TEXT_FUNCTIONS,
    LIST_FUNCTIONS,
    URL_FUNCTIONS,
    ADDRESS_FUNCTIONS,
    QUANTITY_FUNCTIONS,
    VERSION_FUNCTIONS,
    FORMAT_FUNCTIONS,
  ]
    .flatMap((functions) => Object.entries(functions))
    .flatMap(([name, overloads]) => [overloads].flat().map((overload) => ({ name, overload }))),
  ({ name }) => name,
);

export function isFunction(name: string): boolean {
  return OVERLOADS.has(name);
}

/** Kubernetes' own functions, and those in which the library departs from the server, come before the library's. */
export function callFunction(
  name: string,
  operands: readonly Operand[],
  isMethod: boolean,
  budget: RuleBudget,
): Operand {
  spendOnCall(operands, budget);
  for (const { overload } of OVERLOADS.get(name) ?? []) {
    const result = overload(operands, budget);
    if (result !== undefined) return result;
  }
  if (isWrongHalf(name, operands)) throw Stop.error("no such overload");
  if (!operands.every(isScalar)) throw isFunction(name) ? unusualCall(name) : Stop.gap(`it calls ${name}`);
  // A time zone is looked up anew for each call.
  if (name.startsWith("get") && operands.length === 2) budget.spend(1000);
  return callStandard(name, operands, isMethod);
}

/** The server checks a rule's types when it takes the CRD, so only an int-or-string can have the wrong one. */
function isWrongHalf(name: string, operands: readonly Operand[]): boolean {
  const types = operands.map((operand) => typeof operand).join();
  if (/^_[<>]=?_$/.test(name)) return types === "string,bigint" || types === "bigint,string";
  return /^(matches|startsWith|endsWith|contains|size)$/.test(name) && /^bigint(,string)?$/.test(types);
}
