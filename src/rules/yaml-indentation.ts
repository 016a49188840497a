import { offer } from "../edits/candidate.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { shiftLines } from "../edits/yaml-block-edits.ts";
import { encodeQuotedScalar, quoteScalar, textIn, wrapInterpolation } from "../edits/yaml-scalar-edits.ts";
import { isHclFile } from "../hcl/file-names.ts";
import { code, say } from "../report/phrase.ts";
import { string, written } from "../value/build.ts";
import { excerpt } from "../value/excerpt.ts";
import { joinTexts, sliceText } from "../value/text.ts";
import type { StringValue } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";
import { encodedAt } from "../yaml/locate.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { showText } from "./support/describe.ts";
import { ANY_CHANGE } from "./support/harm.ts";
import { type Insertion, insertionsOf, lineAt, lineValue, spliced } from "./support/yaml-lines.ts";

export const yamlIndentation: Rule = {
  inDocument(document, context) {
    const interpolations = insertionsOf(document).flatMap((insertion) => {
      const laterLines = textIn(insertion)
        .split("\n")
        .slice(1)
        .filter((line) => line.trim() !== "");
      const lead = document.value.slice(lineAt(document, insertion.start).start, insertion.start);
      if (laterLines.length === 0 || lead === "" || /^\s*#/.test(lead)) return [];
      const depth = Math.min(...laterLines.map((line) => line.search(/\S/)));
      const keyDepth = lead.search(/[^ -]|$/);
      if (keyDepth === lead.length)
        return depth < lead.length ? [indented(insertion, lead.length - depth, context)] : [];
      return depth <= keyDepth ? afterKey(insertion, keyDepth, context) : [];
    });
    return [...indentedDirectives(document, context), ...interpolations];
  },
};

/** `~}` takes away the end of a directive's line, so the spaces before the directive join those of the next line. */
function indentedDirectives(document: StringValue, { files }: RuleContext): Hypothesis[] {
  let end = 0;
  const leads = document.pieces.flatMap((piece) => {
    end += piece.length;
    if (piece.kind !== "written" || piece.syntax === "plain" || document.value[end - 1] !== " ") return [];
    const line = files.slice(files.lines({ ...piece.span, start: piece.span.end }));
    const isDirective =
      /^ +%\{[^~][^\n]*~\}\s*$/.test(line) && files.text(piece.span.file).startsWith("%{", piece.span.end);
    const length = /(?:^|\n)( +)$/.exec(document.value.slice(end - piece.length, end))?.[1]?.length ?? 0;
    return isDirective && length > 0
      ? [{ start: end - length, end, span: { ...piece.span, start: piece.span.end - length } }]
      : [];
  });
  const [first] = leads;
  if (!first) return [];
  const kept = [...leads, undefined].map((lead, index) => sliceText(document, leads[index - 1]?.end ?? 0, lead?.start));
  const advice = say`Do not indent a directive that ends in ${code("~}")}.`;
  const span = files.lines({ ...first.span, start: first.span.end });
  return [
    {
      rule: "yaml-indentation",
      span,
      path: [],
      subject: string("", written(span)),
      cause: say`the spaces before this directive stay, and indent the next line further`,
      wrote: excerpt(files.slice(span).trim()),
      patches: [{ kind: "document", document, replacement: [joinTexts(kept, document.origin)] }],
      fixes: () =>
        [everyLeadIn(span.file, files), leads.map((lead) => lead.span)].flatMap((spans) =>
          offer(
            advice,
            spans.map((lead) => ({ span: lead, text: "" })),
          ),
        ),
      advice,
      harm: ANY_CHANGE,
    },
  ];
}

/** Also those of the branches that are not taken today. A heredoc's indentation is its own, so it has none. */
function everyLeadIn(file: string, files: SourceFiles): Span[] {
  const leads = isHclFile(file) ? [] : [...files.text(file).matchAll(/^ +(?=%\{[^~][^\n]*~\}\s*$)/gm)];
  return leads.map(({ index, 0: spaces }) => ({ file, start: index, end: index + spaces.length }));
}

function about({ piece, ...range }: Insertion): Omit<Hypothesis, "patches" | "advice"> {
  return {
    rule: "yaml-indentation",
    span: piece.span,
    path: [],
    subject: piece.value,
    cause: say`only the first line of this interpolated text is indented`,
    wrote: showText(textIn(range), piece.value),
    harm: ANY_CHANGE,
    likely: true,
  };
}

function indentLaterLines(text: string, by: number): string {
  return text.replaceAll("\n", `\n${" ".repeat(by)}`);
}

function indented(insertion: Insertion, by: number, { files }: RuleContext): Hypothesis {
  const advice = say`Indent the later lines too, with ${code(`indent(${by}, ...)`)}.`;
  const { span } = insertion.piece;
  const expression = files.around(span).find((node) => node.kind === "interpolation")?.expression;
  const count = expression?.kind === "call" && expression.name === "indent" ? expression.arguments[0] : undefined;
  const raised = count?.kind === "number" ? [{ span: count.span, text: String(Number(count.digits) + by) }] : undefined;
  return {
    ...about(insertion),
    patches: spliced(insertion, indentLaterLines(textIn(insertion), by)),
    fixes: () => [
      ...offer(say`Indent the text as deep as its first line.`, raised),
      ...offer(advice, wrapInterpolation(files, span, `indent(${by}, `, ")")),
    ],
    advice,
  };
}

/** Several lines behind `key: ` are either encoded YAML, which belongs below the key, or text, which needs quoting. */
function afterKey(insertion: Insertion, keyDepth: number, { files }: RuleContext): Hypothesis[] {
  const { document, start, piece } = insertion;
  const text = textIn(insertion);
  const scalar = lineValue(insertion);
  if (!scalar || /^\s*[[{]/.test(text)) return [];
  if (scalar.start === start && (encodedAt(document, start) ?? encodedAt(document, start + 2))) {
    const advice = say`Put the encoded text on a line of its own, with ${code("indent")}.`;
    const below = `\n${files.indentation(piece.span)}  `;
    const indenting = wrapInterpolation(files, piece.span, `indent(${keyDepth + 2}, `, ")") ?? [];
    const breaking = { span: { ...piece.span, start: piece.span.start - 1, end: piece.span.start }, text: below };
    return [
      {
        ...about(insertion),
        patches: spliced(insertion, `\n${shiftLines(text, keyDepth + 2)}`),
        fixes: () => offer(advice, [breaking, ...indenting]),
        advice,
      },
    ];
  }
  const isQuoted = scalar.start < start && /^["']/.test(textIn(scalar));
  const content = isQuoted ? textIn(scalar).slice(1, -1) : textIn(scalar);
  return [
    {
      ...about(insertion),
      cause: say`this interpolated text has several lines, and YAML expects one here`,
      patches: spliced(scalar, JSON.stringify(content)),
      fixes: () => (isQuoted ? encodeQuotedScalar(files, scalar) : quoteScalar(files, scalar)),
      advice: say`Write the value with ${code("jsonencode")}.`,
    },
  ];
}
