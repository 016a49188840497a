// @bufbuild/cel parses the rules, and computes with scalars. Its interpreter knows no unknowns, optionals, types of
// Kubernetes or costs, so evaluate.ts walks the tree.

import { createRequire } from "node:module";
import type { CelInput, CelResult, parse } from "@bufbuild/cel";
import { LRUCache } from "lru-cache";
import { Memo, once } from "../../../memo.ts";
import { type RuleBudget, Stop } from "./outcome.ts";
import type { Scalar } from "./value.ts";

export type Expr = ReturnType<typeof parse>["expr"];

/** Stands for the `?` of CEL's optional syntax, which the parser lacks. */
export const OPTIONAL = "__optional__";

const STEPS_TO_PARSE_A_CHARACTER = 20;
const STEPS_OF_A_CALL = 4;
const TEXT_OR_COMMENT =
  /\b[bB]?[rR](?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*')|("""|'''|"|')(?:\\[\s\S]|[^\\])*?(?:\1|$)|\/\/.*/;
const OPTIONAL_SYNTAX = new RegExp(`${TEXT_OR_COMMENT.source}|\\.\\s*\\?\\s*(\\w+)|([[{,]\\s*)\\?`, "g");

/** The library's errors that the server has too. Any other may be the library's own. */
const SHARED_ERRORS = [/divide by zero/, /modulus by zero/, /int overflow/, /parse duration: invalid syntax/];

// It takes longer to load than most checks do, so it loads when an object first meets a rule.
const library = once(() => {
  const cel: typeof import("@bufbuild/cel") = createRequire(import.meta.url)("@bufbuild/cel");
  const { strings }: typeof import("@bufbuild/cel/ext") = createRequire(import.meta.url)("@bufbuild/cel/ext");
  return { cel, env: cel.celEnv({ funcs: strings }) };
});

const trees = new LRUCache<string, Expr | false>({ max: 2000, memoMethod: parseText });
const plans = new Memo<(bindings: Record<string, CelInput>) => CelResult>();

export function parseRule(text: string, budget: RuleBudget): Expr {
  budget.spendOnce(text, STEPS_TO_PARSE_A_CHARACTER * text.length);
  const tree = trees.memo(text);
  if (!tree) throw Stop.gap("it cannot be parsed");
  return tree;
}

/** `a.?b` is parsed as `a.__optional__("b")`, and the `?a` in a list, a map or an index as `__optional__ ? 0 : a`. */
function parseText(text: string): Expr | false {
  const { cel } = library();
  const plain = text.replace(OPTIONAL_SYNTAX, (match, _quote, field?: string, opening?: string) =>
    field ? `.${OPTIONAL}("${field}")` : opening ? `${opening}${OPTIONAL} ? 0 : ` : match,
  );
  try {
    return cel.parse(plain).expr;
  } catch {
    return false;
  }
}

/** Calls one of CEL's standard functions or operators. For a method, the first operand is its receiver. */
export function callStandard(name: string, operands: readonly CelInput[], isMethod = false): Scalar {
  const { cel, env } = library();
  if (!env.funcs.find(name)) throw Stop.gap(`it calls ${name}`);
  const bindings = Object.fromEntries(operands.map((operand, index) => [`x${index}`, operand]));
  const result = planOf(name, Object.keys(bindings), isMethod)(bindings);
  if (cel.isCelError(result)) {
    const shared = SHARED_ERRORS.map((pattern) => pattern.exec(result.message)?.[0]).find((words) => words);
    throw shared ? Stop.error(shared.replace(/^parse.*/, "a duration cannot be read")) : unusualCall(name);
  }
  if (cel.isCelList(result) || cel.isCelMap(result)) throw unusualCall(name);
  return result;
}

export function spendOnCall(operands: readonly unknown[], budget: RuleBudget): void {
  budget.spend(STEPS_OF_A_CALL);
  for (const each of operands)
    if (typeof each === "string" || each instanceof Uint8Array) budget.spendOnText(each.length);
}

export function unusualCall(name: string): Stop {
  return Stop.gap(`it calls ${name.replace(/^[_@]|_$/g, "")} with such arguments`);
}

/** The value of a literal, or of a type's name such as `int`. */
export function constantOf(expr: Expr): Scalar {
  const { cel, env } = library();
  const result = cel.plan(env, expr)();
  if (cel.isCelError(result) || cel.isCelList(result) || cel.isCelMap(result))
    throw Stop.gap("it names something other than self");
  return result;
}

function planOf(name: string, variables: readonly string[], isMethod: boolean) {
  const { cel, env } = library();
  const source = isMethod ? `x0.f(${variables.slice(1)})` : `f(${variables})`;
  return plans.get(`${name} ${source}`, () => {
    const { expr } = cel.parse(source);
    if (expr.exprKind.case === "callExpr") expr.exprKind.value.function = name;
    return cel.plan(env, expr);
  });
}
