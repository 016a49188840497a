import { posix } from "node:path";
import { hasMarker } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { resolvePath } from "../files.ts";
import type { Call } from "../functions/builtin.ts";
import { failed } from "./failure.ts";
import type { Scope } from "./scope.ts";

/** Notes that the file which a call's first argument names is not there. Inside `try` or `can` it is just unknown. */
export function noteMissingFile({ origin }: Call, scope: Scope): void {
  const [argument] = origin.arguments;
  const { moduleFolder, run } = scope;
  if (scope.strict || moduleFolder === undefined || !argument) return;
  const path = pathInRepository(argument, run.folder);
  if (path === undefined || run.files.find(path) !== undefined) return;
  const details = argument.sensitive
    ? { doubt: DOUBTS.unknown }
    : { doubt: doubtAbout(path, scope), missingFile: { path, argument, moduleFolder } };
  const message = `${origin.name}() cannot find the file${argument.sensitive ? "" : ` ${path}`}.`;
  // A call's span can cover many lines of template variables.
  const { span } = argument.origin;
  failed(new EvaluationError(message, span, details), origin.span, scope);
}

function pathInRepository(argument: Value, folder: string): string | undefined {
  if (argument.kind !== "string" || hasMarker(argument.value)) return undefined;
  if (posix.isAbsolute(argument.value) || /^~|^[a-z]:|\\/i.test(argument.value)) return undefined;
  const path = resolvePath(folder, argument.value);
  const names = path.split("/");
  // `terraform init` fills `.terraform`.
  return names[0] === ".." || names.includes(".terraform") ? undefined : path;
}

function doubtAbout(path: string, { run }: Scope): string {
  if (isRemote(path)) return DOUBTS.fetchedFile;
  return run.isTerragrunt ? DOUBTS.terragrunt : DOUBTS.missingFile;
}
