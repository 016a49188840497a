import { offer } from "../edits/candidate.ts";
import { mergeBlocks } from "../edits/yaml-block-edits.ts";
import { rangeIn, replaceRange, spanOfRange, textIn } from "../edits/yaml-scalar-edits.ts";
import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { joinTexts, sliceText } from "../value/text.ts";
import type { StringValue } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { showText } from "./support/describe.ts";
import { ANY_CHANGE } from "./support/harm.ts";
import { lineAt, spliced, stringOf } from "./support/yaml-lines.ts";

export const yamlDroppedText: Rule = {
  inDocument: (document, context) =>
    context.traits.isRendered ? [...unreadRest(document), ...replacedKeys(document, context)] : [],
};

/** The last of two equal keys wins whole, where two documents would be merged. */
function replacedKeys(document: StringValue, { files }: RuleContext): Hypothesis[] {
  const keys = [...document.value.matchAll(/^([\w.-]+):[ \t]*(?:#.*)?\r?\n/gm)];
  return keys.flatMap((later) => {
    const [, name = ""] = later;
    const earlier = keys.find((other) => other[1] === name && other.index < later.index);
    if (!earlier || /^---/m.test(document.value.slice(earlier.index, later.index))) return [];
    const keyAt = (start: number) => rangeIn(document, start, start + name.length);
    const halves = [sliceText(document, 0, later.index), sliceText(document, later.index)];
    const advice = say`Write the key once, with all that belongs below it.`;
    return [
      {
        rule: "yaml-dropped-text",
        span: spanOfRange(keyAt(later.index)),
        path: [],
        subject: stringOf(keyAt(later.index)),
        cause: say`${excerpt(name)} stands twice, and this one replaces all that the first holds`,
        wrote: excerpt(name),
        patches: [
          { kind: "document", document, replacement: halves.map((half) => joinTexts([half], document.origin)) },
        ],
        fixes: () => offer(advice, mergeBlocks(files, keyAt(earlier.index), keyAt(later.index))),
        advice,
        harm: ANY_CHANGE,
      },
    ];
  });
}

function unreadRest(document: StringValue): Hypothesis[] {
  const text = document.value;
  const firstContent = text.search(/^ *[^\s#%-]/m);
  const separator = [...text.matchAll(/^---(?:[ \t]*\r?\n|[ \t]+(?=#))/gm)].find(({ index }) => index > firstContent);
  if (!separator && text[firstContent] !== " ") return [];
  const read = readYaml(document, "helm");
  if (!read.ok || read.droppedAt === undefined) return [];

  const firstLost = stringOf({ ...lineAt(document, read.droppedAt), start: read.droppedAt });
  const about = {
    rule: "yaml-dropped-text",
    path: [],
    subject: firstLost,
    wrote: showText(firstLost.value, firstLost),
    harm: ANY_CHANGE,
    likely: true,
  } as const;
  const isSecondDocument = separator && separator.index < read.droppedAt;
  const range = isSecondDocument
    ? rangeIn(document, separator.index, separator.index + separator[0].length)
    : rangeIn(document, firstContent, firstContent + text.slice(firstContent).search(/\S/));
  const words: Pick<Hypothesis, "cause" | "advice"> = isSecondDocument
    ? {
        cause: say`Helm reads only the first YAML document, and drops all below ${code(textIn(range).trim())}`,
        advice: say`Join the documents, or give each to ${code("values")} on its own.`,
      }
    : {
        cause: say`Helm drops everything from the first line that is indented less than this one`,
        advice: say`Indent all top-level keys alike.`,
      };
  return [
    {
      ...about,
      ...words,
      span: spanOfRange(range),
      patches: spliced(range, ""),
      fixes: () => offer(words.advice, replaceRange(range, "")),
    },
  ];
}
