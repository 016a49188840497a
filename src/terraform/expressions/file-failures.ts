import { posix } from "node:path";
import { hasMarker } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import { EncodingError } from "../../workspace/workspace.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { EncryptedError, resolvePath } from "../files.ts";
import type { Call } from "../functions/builtin.ts";
import { failed } from "./failure.ts";
import type { Scope } from "./scope.ts";

/** The text that the call at `span` reads. Undefined, with a notice, where only helmproof cannot read it. */
export function fileText(file: string, isPathSensitive: boolean, span: Span, scope: Scope): string | undefined {
  try {
    return scope.run.files.text(file);
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    const named = isPathSensitive ? "The file" : `The file ${file}`;
    const isEncrypted = error instanceof EncryptedError;
    // Nothing would report a failure outside a module, as in a Terragrunt file.
    const isReported = scope.strict || scope.moduleFolder !== undefined;
    if (isReported && !isEncrypted && !scope.isInProvider) {
      throw new EvaluationError(`${named} is not valid UTF-8. Save it as UTF-8, or use filebase64().`, span);
    }
    const advice = isEncrypted ? "It may be encrypted." : "Save it as UTF-8.";
    scope.run.files.notice("unreadable", span, `${named} is not UTF-8 text, so it was not read. ${advice}`);
    return undefined;
  }
}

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
