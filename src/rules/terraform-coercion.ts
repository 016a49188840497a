import { type Candidate, offer, wrap } from "../edits/candidate.ts";
import { numberLiteral, placeOf, stepsOf } from "../edits/journey.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { callWith } from "../edits/value-edits.ts";
import type { ExpressionOf } from "../hcl/syntax.ts";
import { code, say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { scalarText } from "../value/text.ts";
import { type TreeNode, walk } from "../value/tree.ts";
import type { Converter, OriginOf, Value } from "../value/value.ts";
import { isRemote } from "../workspace/mount.ts";
import { contains, type Span, sameSpan } from "../workspace/span.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, show, showText, showTyped } from "./support/describe.ts";
import { asNeeded, patchedFrom, textLike, wants } from "./support/meaning.ts";

const CONVERTERS: Record<Converter, string> = {
  conditional: "the conditional, whose two results need one type,",
  variable: "the variable's type",
  output: "the output's type",
  function: "the function, whose result holds only one type,",
  argument: "the argument's type",
};

export const terraformCoercion: Rule = {
  forMismatch: (node, expected, context) => [
    ...madeString(node, expected, context),
    ...lostDigits(node, expected, context),
  ],
};

/** The step that made a string of a boolean or number, if nothing but Terraform has handled the value since. */
function conversionOf(value: Value): OriginOf<"converted"> | undefined {
  const step = stepsOf(value).find((origin) => origin.step !== "passed" && origin.step !== "call");
  return value.kind === "string" &&
    step?.step === "converted" &&
    (step.was.kind === "bool" || step.was.kind === "number")
    ? step
    : undefined;
}

function madeString(node: TreeNode, expected: Expected, context: RuleContext): Hypothesis[] {
  const conversion = conversionOf(node.value);
  if (!conversion || asNeeded(node.value, expected)?.kind !== conversion.was.kind) return [];
  const restore = (nodes: readonly TreeNode[]) =>
    nodes.flatMap(({ path, value }) => {
      const step = conversionOf(value);
      return step && sameSpan(step.span, conversion.span)
        ? replaceWith(path, { ...step.was, origin: patchedFrom(value) })
        : [];
    });
  const shared = {
    ...about(node, context),
    rule: "terraform-coercion",
    restoresTypes: true,
    span: place(node.value, conversion, context.files),
    cause: say`${CONVERTERS[conversion.by]} turns ${show(conversion.was)} into a string`,
    wrote: showTyped(conversion.was),
    arrives: showTyped(node.value),
    advice: say`Keep the value out of the conversion, or turn it back with ${code(castOf(conversion))}.`,
  } as const;
  const cast = (): Candidate[] => callWith(context.files, node.value, castOf(conversion));
  const undo = (): Candidate[] => undoConversion(conversion, context.files);
  // A value that is picked out by name is cast where it is used. One that travels in its collection is mended at the cause.
  const atUse = { ...shared, patches: restore([node]), fixes: () => [...cast(), ...undo()] };
  return node.value.origin.step === "converted"
    ? [{ ...shared, patches: restore([...walk(context.root)]), fixes: undo }, atUse]
    : [atUse];
}

function castOf({ was }: OriginOf<"converted">): string {
  return was.kind === "bool" ? "tobool" : "tonumber";
}

function place(value: Value, { span, was, by }: OriginOf<"converted">, files: SourceFiles): Span {
  const isShort = files.slice(span).split("\n").length <= 7;
  if (by === "conditional" && isShort && !isRemote(span.file)) return span;
  return contains(span, was.origin.span) && value.origin.step === "converted" ? placeOf(was) : placeOf(value);
}

function undoConversion({ span, by }: OriginOf<"converted">, files: SourceFiles): Candidate[] {
  const expression = files.expressionAt(span)?.expression;
  if (by === "variable" || by === "output")
    return offer(say`Declare the ${by} as ${code("any")}, which keeps each value's type.`, [{ span, text: "any" }]);
  if (expression?.kind === "conditional") return withoutUnifying(expression, files);
  const argument =
    expression?.kind === "call" && /^to(map|list|string)$/.test(expression.name) ? expression.arguments[0] : undefined;
  return offer(say`Leave the conversion out.`, argument && [{ span, text: files.slice(argument.span) }]);
}

function withoutUnifying(
  { span, condition, whenTrue, whenFalse }: ExpressionOf<"conditional">,
  files: SourceFiles,
): Candidate[] {
  const isBlank = (branch: typeof whenTrue): boolean => /^(\[\s*\]|\{\s*\})$/.test(files.slice(branch.span));
  const [kept, blank] = isBlank(whenFalse) ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const source = files.slice(condition.span);
  const test = kept === whenTrue ? source : `!(${source})`;
  const [opening, closing] =
    blank.kind === "tuple"
      ? ["[for item in ", ` : item if ${test}]`]
      : ["{ for key, value in ", ` : key => value if ${test} }`];
  // A `for` evaluates its collection even when the condition is false, so the condition must not be guarding it.
  const guards = (source.match(/[a-z_]\w*\.[\w-]+/gi) ?? []).some((reference) =>
    files.slice(kept.span).includes(reference),
  );
  const filtered = [
    { span: { ...span, end: kept.span.start }, text: opening },
    { span: { ...span, start: kept.span.end }, text: closing },
  ];
  const encoded = [
    ...wrap(span, "jsondecode(", ")"),
    ...[whenTrue, whenFalse].flatMap((branch) => wrap(branch.span, "jsonencode(", ")")),
  ];
  return [
    ...offer(
      say`Filter with a ${code("for")} expression, which converts nothing.`,
      isBlank(blank) && !guards ? filtered : undefined,
    ),
    ...offer(say`Pass both results through JSON, so that the conditional sees two strings.`, encoded),
  ];
}

function lostDigits(node: TreeNode, expected: Expected, context: RuleContext): Hypothesis[] {
  const literal = numberLiteral(context.files, node.value);
  if (
    !literal ||
    !wants(expected, "string") ||
    literal.digits === scalarText(node.value) ||
    Number(literal.digits) !== Number(scalarText(node.value))
  )
    return [];
  const advice = say`Put the value in quotes.`;
  const wrote = showText(literal.digits, node.value);
  return [
    {
      ...about(node, context),
      rule: "terraform-coercion",
      span: literal.span,
      cause: say`Terraform reads ${wrote} as a number, which does not keep its spelling`,
      wrote,
      arrives: showTyped(node.value),
      patches: replaceWith(node.path, textLike(node.value, literal.digits)),
      fixes: () => offer(advice, wrap(literal.span, '"', '"')),
      advice,
    },
  ];
}
