import { parseExpression } from "../hcl/parse.ts";
import type { Value } from "../value/value.ts";
import { memoryWorkspace } from "../workspace/memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { EvaluationError } from "./error.ts";
import { Budget } from "./expressions/budget.ts";
import { evaluate } from "./expressions/evaluate.ts";
import { NO_NAMES, newScope } from "./expressions/scope.ts";
import { Files } from "./files.ts";

const FILE = "<expression>";

/** Evaluates one expression that refers to nothing, as `terraform console` would in an empty folder. */
export function evaluateStandalone(source: string, workspace: Workspace = memoryWorkspace({})): Value {
  // A heredoc ends with a newline.
  const text = `${source}\n`;
  const { node, error } = parseExpression(FILE, text);
  if (error) throw new EvaluationError(error.message, error.span);
  const files = new Files(workspace, new Map([[FILE, text]]));
  return evaluate(node, { ...newScope({ files, budget: new Budget(), folder: "." }, NO_NAMES), strict: true });
}
