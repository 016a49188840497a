import { parseEmbeddedTemplate, parseTemplate } from "../../hcl/parse.ts";
import type { Expression, Parsed } from "../../hcl/syntax.ts";
import { string } from "../../value/build.ts";
import { STRING } from "../../value/type.ts";
import { hasMarker, isKnown, unknown } from "../../value/unknown.ts";
import type { Piece, StringValue, Value } from "../../value/value.ts";
import { EvaluationError } from "../error.ts";
import { evaluate } from "./evaluate.ts";
import { markedLike, type Names, type Scope } from "./scope.ts";

type WrittenPiece = Extract<Piece, { kind: "written" }>;

/** Renders a string as a template, as `templatefile`, `templatestring` and `template_file` do. */
export function renderTemplate(template: StringValue, variables: Value, caller: Scope): Value {
  const { span } = template.origin;
  if (!isKnown(template)) return markedLike(unknown(caller.identity, template.origin, STRING), template, variables);
  const pieces = writtenPieces(template);
  caller.run.budget.charge(template.value.length);
  const { node, error } = parse(template, pieces);
  if (error) throw new EvaluationError(error.message, error.span);
  const result = evaluate(node, { ...caller, bindings: undefined, names: namesOf(variables) });
  // Text that was computed has no place in a file to lead back to.
  const located = pieces || result.kind !== "string" ? result : string(result.value, { step: "written", span });
  return markedLike(located, template, result);
}

/** The pieces, if all of the text was typed in one file. */
function writtenPieces({ pieces }: StringValue): readonly WrittenPiece[] | undefined {
  const written = pieces.filter((piece) => piece.kind === "written");
  const files = new Set(written.map((piece) => piece.span.file));
  return written.length === pieces.length && files.size === 1 ? written : undefined;
}

function parse({ value, origin }: StringValue, pieces: readonly WrittenPiece[] = []): Parsed<Expression> {
  const [first] = pieces;
  if (!first) {
    const offsets = new Array<number>(value.length + 1).fill(origin.span.start);
    return parseEmbeddedTemplate(origin.span.file, value, offsets, "template");
  }
  if (first.syntax === "plain" && first.span.start === 0 && pieces.length === 1) {
    return parseTemplate(first.span.file, value);
  }
  const offsets = pieces.flatMap(({ length, span }) => Array.from({ length }, (_, index) => span.start + index));
  return parseEmbeddedTemplate(first.span.file, value, [...offsets, pieces.at(-1)?.span.end ?? 0], first.syntax);
}

/** Where the variables are unknown as a whole, each one is unknown, and the text around them stays. */
function namesOf(variables: Value): Names {
  const entries = "entries" in variables ? variables.entries : undefined;
  const doubt = variables.kind === "unknown" ? variables.marker : [...(entries?.keys() ?? [])].find(hasMarker);
  return {
    known: () => (variables.sensitive ? [] : (entries?.keys() ?? [])),
    resolve: ({ name }) => {
      const value = entries?.get(name)?.value ?? (doubt && unknown(`${doubt}.${name}`, variables.origin));
      return value ? { value: markedLike(value, variables), used: 0 } : undefined;
    },
  };
}
