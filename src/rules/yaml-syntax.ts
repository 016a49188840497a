import { offer } from "../edits/candidate.ts";
import {
  encodeQuotedScalar,
  quoteScalar,
  rangeIn,
  replaceRange,
  spanOfRange,
  textIn,
  type YamlRange,
} from "../edits/yaml-scalar-edits.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { hasMarker } from "../value/unknown.ts";
import type { StringValue } from "../value/value.ts";
import { encodedAt } from "../yaml/locate.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { showText } from "./support/describe.ts";
import { ANY_CHANGE } from "./support/harm.ts";
import { insertionsOf, lineAt, lineValue, spliced, stringOf } from "./support/yaml-lines.ts";

const BREAKS_PLAIN_SCALAR = /^[*&!%@`#,>|[\]{}]|^[-?:]\s|:\s|:$|\s#/;
const CUTS_SILENTLY = /^[&!#]|\s#/;

export const yamlSyntax: Rule = {
  inDocument(document, context) {
    return insertionsOf(document).flatMap((insertion) => {
      const text = textIn(insertion);
      if (!/[^\w./=+-]/.test(text) || text.includes("\n") || encodedAt(document, insertion.start)) return [];
      const scalar = lineValue(insertion);
      if (!scalar || /^[[{]/.test(textIn(scalar)) !== (scalar.start === insertion.start && /^[[{]/.test(text)))
        return [];
      if (/^["']/.test(textIn(scalar)) && scalar.start < insertion.start) return brokenQuotes(scalar, text, context);
      const isAlone = /^\s*$/.test(document.value.slice(lineAt(document, scalar.start).start, scalar.start));
      if (isAlone || !(BREAKS_PLAIN_SCALAR.test(textIn(scalar)) || /^["']/.test(text))) return [];
      const isCut = CUTS_SILENTLY.test(textIn(scalar));
      return [{ ...unquoted(scalar, context), harm: isCut ? ANY_CHANGE : undefined, likely: isCut }];
    });
  },

  forUnreadable(failure, input, context) {
    const document = failure.kind === "yaml-syntax" ? input.documents[failure.document] : undefined;
    if (failure.kind !== "yaml-syntax" || document?.kind !== "string") return [];
    const line = lineAt(document, Math.min(failure.offset, Math.max(document.value.length - 1, 0)));
    const scalar = lineValue(rangeIn(document, line.start, line.start));
    const needsQuotes =
      scalar && /:\s|-\s/.test(textIn({ ...line, end: scalar.start })) && BREAKS_PLAIN_SCALAR.test(textIn(scalar));
    return [
      ...(needsQuotes ? [unquoted(scalar, context)] : []),
      ...(scalar && /^".*\\.*"$/.test(textIn(scalar)) ? [singleQuoted(scalar)] : []),
      ...tabs(line),
      ...overIndented(line),
      ...(hasMarker(textIn(line)) ? [] : [unexplained(document, line, failure.message)]),
    ];
  },
};

function about(range: YamlRange): Pick<Hypothesis, "rule" | "span" | "path" | "subject" | "wrote"> {
  const subject = stringOf(range);
  return { rule: "yaml-syntax", span: spanOfRange(range), path: [], subject, wrote: showText(subject.value, subject) };
}

function rewritten(range: YamlRange, text: string, advice: Phrase): Pick<Hypothesis, "patches" | "fixes" | "advice"> {
  return { patches: spliced(range, text), fixes: () => offer(advice, replaceRange(range, text)), advice };
}

function unquoted(scalar: YamlRange, { files }: RuleContext): Hypothesis {
  return {
    ...about(scalar),
    cause: say`YAML takes a character of this unquoted value for its own syntax`,
    patches: spliced(scalar, JSON.stringify(textIn(scalar))),
    fixes: () => quoteScalar(files, scalar),
    advice: say`Put the value in quotes, or write it with ${code("jsonencode")}.`,
  };
}

function brokenQuotes(scalar: YamlRange, inserted: string, { files }: RuleContext): Hypothesis[] {
  const [quote = ""] = textIn(scalar);
  const breaks = inserted.includes(quote) || (quote === '"' && inserted.includes("\\"));
  if (!breaks || !textIn(scalar).endsWith(quote)) return [];
  return [
    {
      ...about(scalar),
      cause: say`a quote or backslash in the interpolated text breaks the quotes around it`,
      patches: spliced(scalar, JSON.stringify(textIn(scalar).slice(1, -1))),
      fixes: () => encodeQuotedScalar(files, scalar),
      advice: say`Write the value with ${code("jsonencode")}, and without the quotes.`,
    },
  ];
}

function singleQuoted(scalar: YamlRange): Hypothesis {
  const text = `'${textIn(scalar).slice(1, -1).replaceAll("'", "''")}'`;
  const advice = say`Use single quotes, in which a backslash is plain text.`;
  const cause = say`YAML takes a backslash in double quotes as an escape`;
  return { ...about(scalar), cause, ...rewritten(scalar, text, advice) };
}

function tabs(line: YamlRange): Hypothesis[] {
  const lead = /^[ \t]*\t[ \t]*/.exec(textIn(line))?.[0];
  if (!lead) return [];
  const [range, spaces] = [{ ...line, end: line.start + lead.length }, lead.replaceAll("\t", "  ")];
  const advice = say`Indent with spaces.`;
  const cause = say`YAML allows no tab in indentation`;
  return [{ ...about(line), cause, ...rewritten(range, spaces, advice) }];
}

/** A key that is deeper than the `key: value` above it. YAML names the upper line, where the value began. */
function overIndented(line: YamlRange): Hypothesis[] {
  const { document } = line;
  const next = lineAt(
    document,
    Math.min(document.value.indexOf("\n", line.end) + 1 || line.end, document.value.length),
  );
  const [depth, nextDepth] = [textIn(line).search(/[^ -]/), textIn(next).search(/\S/)];
  if (nextDepth <= depth || !/:\s+[^\s#|>]/.test(textIn(line)) || !/^ *[\w./"'-]+:(\s|$)/.test(textIn(next))) return [];
  const extra = { ...next, start: next.start + depth, end: next.start + nextDepth };
  const advice = say`Indent it like the key above it.`;
  const cause = say`this key is indented below a key that has a value already`;
  return [{ ...about({ ...next, start: extra.end }), cause, ...rewritten(extra, "", advice) }];
}

/** The text is refused whoever is to blame, so the line that YAML names is reported, and the document left out. */
function unexplained(document: StringValue, line: YamlRange, message: string): Hypothesis {
  const content = { ...line, start: line.start + Math.max(textIn(line).search(/\S/), 0) };
  return {
    ...about(content),
    cause: say`this text is not valid YAML (${message})`,
    patches: [{ kind: "leave-out", part: document }],
    advice: textIn(line).startsWith("---")
      ? say`Read several documents with ${code("provider::kubernetes::manifest_decode_multi")}, and give each its own instance with ${code("for_each")}.`
      : say`Check the indentation and the quotes of this line and its neighbours.`,
  };
}
