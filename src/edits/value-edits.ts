import { isJsonFile } from "../hcl/file-names.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { type TreeNode, toJson } from "../value/tree.ts";
import { isKnown } from "../value/unknown.ts";
import type { Value } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { type Candidate, offer, wrap } from "./candidate.ts";
import { escapeFor, hclLiteral } from "./hcl-text.ts";
import { allowsCalls, firstStep, isLiteral, stopsOf, yamlStep } from "./journey.ts";
import type { SourceFiles } from "./source-files.ts";
import { isInline, replaceBlockValue, yamlBlock, yamlText } from "./yaml-block-edits.ts";
import { interpolationsIn, quoteScalar, replaceRange, unquoteScalar } from "./yaml-scalar-edits.ts";

/** Whether the value is spelt out where it is used, so that taking it away loses no input. */
export function isSpeltOut(files: SourceFiles, { value }: TreeNode): boolean {
  const yaml = yamlStep(value);
  if (yaml) return interpolationsIn(yaml).length === 0;
  const [latest] = stopsOf(files, value);
  return latest !== undefined && isLiteral(latest.expression);
}

/** Wraps each expression that hands the value on, the latest first. */
export function wrapExpression(
  files: SourceFiles,
  value: Value,
  opening: string,
  closing: string,
  remedy: Phrase,
): Candidate[] {
  const usable = stopsOf(files, value).filter((stop) => !opening.includes("(") || allowsCalls(stop));
  return usable.flatMap(({ expression }) => {
    // A conditional's colon would be hard to tell from that of a `for`, and nothing may follow a heredoc's last line.
    const inFor = expression.kind === "conditional" && opening.includes("for ");
    const isHeredoc = expression.kind === "template" && expression.syntax === "heredoc";
    const [before, after] = inFor ? ["(", ")"] : ["", isHeredoc ? `\n${files.indentation(expression.span)}` : ""];
    return offer(remedy, wrap(expression.span, opening + before, after + closing));
  });
}

/** Passes the value to a function. `rest` is the text of the further arguments. */
export function callWith(files: SourceFiles, value: Value, name: string, rest = ""): Candidate[] {
  return wrapExpression(files, value, `${name}(`, `${rest})`, say`Pass the value through ${code(name)}.`);
}

/** Writes another value in place of one that is spelt out, in YAML or in HCL. */
export function respell(files: SourceFiles, node: TreeNode, to: Value, remedy: Phrase): Candidate[] {
  if (!isKnown(to)) return [];
  const yaml = yamlStep(node.value);
  if (!yaml) {
    const literal = stopsOf(files, node.value).find(({ expression }) => isLiteral(expression))?.expression;
    const hasComment = literal && /\n.*(#|\/\/)/s.test(files.slice(literal.span));
    return offer(
      remedy,
      literal && !hasComment ? [{ span: literal.span, text: hclLiteral(to) }] : respellJson(node.value, to),
    );
  }
  const text = yamlText(to);
  const isScalar = isInline(to);
  const block = yamlBlock(files, node);
  const inserted = interpolationsIn(yaml);
  const [source] = inserted;
  return [
    ...offer(remedy, isScalar && yaml.style !== "block" ? replaceRange(yaml, text) : undefined),
    ...offer(remedy, block && replaceBlockValue(files, block, to)),
    ...offer(remedy, !block && !text.includes("\n") ? replaceRange(yaml, text) : undefined),
    ...(source && inserted.length === 1 && isScalar
      ? respell(files, { path: [], value: source.value }, to, remedy)
      : []),
  ];
}

const CASTS: Partial<Record<Value["kind"], string>> = { string: "tostring", number: "tonumber", bool: "tobool" };

/** Ways to give a scalar that is not from `set` another type. */
export function retype(files: SourceFiles, node: TreeNode, to: Value): Candidate[] {
  const remedy = to.kind === "string" ? say`Put the value in quotes.` : say`Write the value without quotes.`;
  const yaml = yamlStep(node.value);
  if (yaml) {
    return [
      ...(to.kind === "string" ? quoteScalar(files, yaml) : offer(remedy, unquoteScalar(yaml))),
      ...respell(files, node, to, remedy),
    ];
  }
  const [respelt, cast] = [respell(files, node, to, remedy), callWith(files, node.value, CASTS[to.kind] ?? "tostring")];
  const latest = stopsOf(files, node.value)[0];
  return latest && isLiteral(latest.expression) ? [...respelt, ...cast] : [...cast, ...respelt];
}

/** Writes another value in place of one that a JSON file spells out. Strings are templates there, but not in tfvars. */
function respellJson(value: Value, to: Value): Edit[] | undefined {
  const first = firstStep(value);
  const isTyped = value.kind !== "string" || value.pieces.every(({ kind }) => kind === "written");
  if (first.step !== "written" || !isJsonFile(first.span.file) || !isTyped) return undefined;
  const syntax = first.span.file.endsWith(".tfvars.json") ? "plain" : "template";
  return [{ span: first.span, text: escapeFor(syntax, JSON.stringify(toJson(to))) }];
}
