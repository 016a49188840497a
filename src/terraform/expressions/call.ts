import { posix } from "node:path";
import type { Expression, ExpressionOf } from "../../hcl/syntax.ts";
import { bool, passed, written } from "../../value/build.ts";
import { BOOL } from "../../value/type.ts";
import { isKnown, markerFor } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { filesBelow } from "../../workspace/workspace.ts";
import { EvaluationError } from "../error.ts";
import { resolvePath } from "../files.ts";
import { type CallSite, callFunction } from "../functions/call.ts";
import { evaluate, evaluatePart } from "./evaluate.ts";
import { renderTemplate } from "./render-template.ts";
import { identityOf, markedLike, type Scope, unknownAt } from "./scope.ts";
import { writtenText } from "./template.ts";

export function evaluateCall(call: ExpressionOf<"call">, scope: Scope): Value {
  const { span } = call;
  const name = call.name.replace(/^core::/, "");
  if (name === "try") return evaluateTry(call, scope);
  if (name === "can") return evaluateCan(call, scope);
  const args = call.arguments.map((argument) => scope.run.budget.admit(evaluatePart(argument, scope)));
  const last = call.expandsLast ? args.pop() : undefined;
  if (last?.kind === "unknown") return markedLike(unknownAt(span, scope), last, ...args);
  if (last && !("items" in last)) throw new EvaluationError("Only a list, a set or a tuple can be expanded.", span);
  const all = last ? args.concat(last.items) : args;
  const result = scope.names.call?.(name, all, span, scope) ?? callFunction(name, all, callSite(span, scope));
  return scope.run.budget.admit(result);
}

/** Terraform waits while any part of a result is unknown. Only a result that is unknown as a whole could still fail. */
function evaluateTry({ arguments: choices, span }: ExpressionOf<"call">, scope: Scope): Value {
  for (const choice of choices) {
    const value = attempt(choice, scope);
    if (value?.kind === "unknown") return markedLike(unknownAt(span, scope), value);
    if (value) return passed(value, span);
  }
  throw new EvaluationError("None of the arguments of try succeeds.", span);
}

function evaluateCan({ arguments: [choice, extra], span }: ExpressionOf<"call">, scope: Scope): Value {
  if (!choice || extra) throw new EvaluationError("The function can takes one argument.", span);
  const value = attempt(choice, scope);
  if (value && !isKnown(scope.run.budget.admit(value))) return unknownAt(span, scope, BOOL);
  return bool(value !== undefined, written(span));
}

function attempt(expression: Expression, scope: Scope): Value | undefined {
  try {
    return evaluate(expression, { ...scope, strict: true });
  } catch (error) {
    if (error instanceof EvaluationError) return undefined;
    throw error;
  }
}

function callSite(span: Span, scope: Scope): CallSite {
  const { files, folder, budget } = scope.run;
  const find = (path: string) => files.find(resolvePath(folder, path));
  return {
    span,
    get identity() {
      return identityOf(span, scope);
    },
    readFile: (path) => {
      const file = find(path);
      const text = file && files.text(file);
      return file && text !== undefined ? writtenText(text, { file, start: 0, end: text.length }, "plain") : undefined;
    },
    readBytes: (path) => {
      const file = find(path);
      return file === undefined ? undefined : files.workspace.read(file);
    },
    fileExists: (path) => {
      const inner = resolvePath(folder, path);
      if (path.startsWith("~") || inner.split("/")[0] === "..") return undefined;
      return files.workspace.kind(find(path) ?? inner) === "file";
    },
    listFiles: (path) => {
      const inner = resolvePath(folder, path);
      if (path.startsWith("~") || inner.split("/")[0] === "..") return undefined;
      const found = [...filesBelow(files.workspace, find(path) ?? inner)];
      budget.spend(found.length);
      // A file that is added later changes the result too, in whichever of these folders it lands.
      for (const file of found) files.reads.add(posix.dirname(file));
      return found.map((file) => posix.relative(`/${find(path)}`, `/${file}`));
    },
    renderTemplate: (template, variables) =>
      renderTemplate(template, variables, { ...scope, identity: markerFor(identityOf(span, scope)) }),
    charge: (size) => budget.charge(size),
  };
}
