import { isHclFile } from "../hcl/file-names.ts";
import type { Expression, SyntaxNode } from "../hcl/syntax.ts";
import type { Origin, OriginOf, Value } from "../value/value.ts";
import { isRemote } from "../workspace/mount.ts";
import { type Span, spanKey } from "../workspace/span.ts";
import type { SourceFiles } from "./source-files.ts";

/** A value's steps, the latest first. */
export function stepsOf({ origin }: Pick<Value, "origin">): Origin[] {
  const steps: Origin[] = [];
  for (let step: Origin | undefined = origin; step; step = step.from) steps.push(step);
  return steps;
}

/** Where a value was first made. */
export function firstStep(value: Pick<Value, "origin">): Origin {
  return stepsOf(value).at(-1) ?? value.origin;
}

export function findStep<Step extends Origin["step"]>(
  value: Pick<Value, "origin">,
  step: Step,
): OriginOf<Step> | undefined {
  return stepsOf(value).find((origin): origin is OriginOf<Step> => origin.step === step);
}

/** The value's own YAML node. One that Terraform or `set` has changed since has none. */
export function yamlStep(value: Value): OriginOf<"yaml"> | undefined {
  const handsOn = (step: Origin): boolean =>
    step.step === "passed" || (step.step === "call" && step.from !== undefined);
  const made = stepsOf(value).find((step) => !handsOn(step));
  return made?.step === "yaml" ? made : undefined;
}

/** The last place in the repository that the value went through. */
export function placeOf(value: Value): Span {
  const steps = stepsOf(value).filter(({ span }) => !isRemote(span.file));
  return (steps.find(({ step }) => step !== "converted") ?? steps[0] ?? value.origin).span;
}

export interface Stop {
  readonly expression: Expression;
  readonly parents: readonly SyntaxNode[];
}

/** The expressions that gave this very value, the latest first, back to where it last changed. */
export function stopsOf(files: SourceFiles, value: Value): Stop[] {
  const steps = stepsOf(value);
  const changed = steps.findIndex(({ step }) => step === "converted" || step === "yaml" || step === "set");
  const spans = new Map((changed === -1 ? steps : steps.slice(0, changed)).map(({ span }) => [spanKey(span), span]));
  return [...spans.values()].flatMap((span) => files.expressionAt(span) ?? []);
}

/** Terraform allows no function in a tfvars file or a variable's default. */
export function allowsCalls({ expression, parents }: Stop): boolean {
  const inVariable = parents.some((node) => node.kind === "block" && node.type === "variable");
  return !inVariable && !expression.span.file.endsWith(".tfvars");
}

/** Whether an edit here changes every turn of a loop. */
export function isInLoop({ expression, parents }: Stop): boolean {
  return parents.some(
    (node) =>
      (node.kind === "block" && node.type === "content") ||
      (node.kind === "for" && expression.span.start >= node.collection.span.end),
  );
}

/** Whether the expression spells a value out, with no reference or call in it. */
export function isLiteral(expression: Expression): boolean {
  if (expression.kind === "template")
    return isHclFile(expression.span.file) && expression.parts.every(({ kind }) => kind === "text");
  if (expression.kind === "tuple") return expression.items.every(isLiteral);
  if (expression.kind === "object")
    return expression.items.every(({ key, value }) => isLiteral(key) && isLiteral(value));
  return expression.kind === "literal" || expression.kind === "number";
}

/** The number literal that a value began as, also if Terraform has made a string of it since. */
export function numberLiteral(files: SourceFiles, value: Value): { span: Span; digits: string } | undefined {
  const first = firstStep(value);
  if (first.step !== "written" || first.span.end - first.span.start > 40) return undefined;
  const digits = files.slice(first.span);
  return /^\d[\d.e+-]*$/i.test(digits) && isHclFile(first.span.file) ? { span: first.span, digits } : undefined;
}
