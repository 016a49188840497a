import { offer } from "../edits/candidate.ts";
import { rangeIn, replaceRange, spanOf, textOf } from "../edits/yaml-scalar-edits.ts";
import { code, say } from "../report/phrase.ts";
import { readYaml } from "../yaml/read.ts";
import { showText } from "./describe.ts";
import { ANY_CHANGE } from "./harm.ts";
import type { Rule, Suspect } from "./rule.ts";
import { lineAt, spliced, stringOf } from "./yaml-lines.ts";

export const yamlDroppedText: Rule = {
  inDocument(document, { resource }) {
    const text = document.value;
    const firstContent = text.search(/^ *[^\s#%-]/m);
    const separator = [...text.matchAll(/^---[ \t]*\r?\n/gm)].find(({ index }) => index > firstContent);
    if (resource.type !== "helm_release" || (!separator && text[firstContent] !== " ")) return [];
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
    const words: Pick<Suspect, "cause" | "advice"> = isSecondDocument
      ? {
          cause: say`Helm reads only the first YAML document, and drops all below ${code(textOf(range).trim())}`,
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
        span: spanOf(range),
        mends: spliced(range, ""),
        fixes: () => offer(words.advice, replaceRange(range, "")),
      },
    ];
  },
};
