import { EncodingError } from "../../workspace/decode.ts";
import type { Span } from "../../workspace/span.ts";
import { EvaluationError } from "../error.ts";
import { EncryptedError } from "../files.ts";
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
