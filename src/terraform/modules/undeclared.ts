import { unlessPastLimit } from "../../limits.ts";
import type { Span } from "../../workspace/span.ts";
import { childPath, foldersAbove } from "../../workspace/workspace.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { nearNameHint } from "../expressions/missing-element.ts";
import type { Scope } from "../expressions/scope.ts";
import type { Files } from "../files.ts";
import { blocksOfType, type Module } from "./module.ts";

/** An override file declares nothing new, and the usual .gitignore lists those. */
const IGNORED_SOURCE = /^(?![#!])(?!.*override\.).*\.(?:tf|tofu)(?:\.json)?[ \t\r]*$/m;

/** The failure of a reference such as `local.name` to what the module lacks. */
export function undeclared(name: string, span: Span, module: Module, scope: Scope): EvaluationError {
  const [kind = "", label = ""] = name.split(".");
  const type = kind === "var" ? "variable" : kind;
  const known = () =>
    kind === "local" ? module.locals.keys() : blocksOfType(module, type).flatMap(({ labels }) => labels);
  const hint = nearNameHint(label, known, scope);
  const doubt = hint === "" && ignoresSources(module.folder, scope.run.files) ? DOUBTS.ignoredFile : undefined;
  return new EvaluationError(`This module does not declare ${name}.${hint}`, span, { doubt });
}

function ignoresSources(folder: string, files: Files): boolean {
  const ignores = (each: string): boolean => IGNORED_SOURCE.test(files.text(childPath(each, ".gitignore")) ?? "");
  return unlessPastLimit(() => [folder, ...foldersAbove(folder)].some(ignores)) ?? true;
}
