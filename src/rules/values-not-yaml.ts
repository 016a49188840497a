import { posix } from "node:path";
import { offer } from "../edits/candidate.ts";
import { findStep, placeOf } from "../edits/journey.ts";
import { callWith, wrapExpression } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import type { Patch } from "../resources/patch.ts";
import { written } from "../value/build.ts";
import { toJson } from "../value/tree.ts";
import type { StringValue, Value } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { noun, show } from "./support/describe.ts";
import { retext } from "./support/entries.ts";

type Explanation = Pick<Hypothesis, "cause" | "fixes" | "advice"> & { readonly replacement?: Value };

export const valuesNotYaml: Rule = {
  forUnreadable(failure, input, context) {
    if (failure.kind !== "not-a-map" && failure.kind !== "null-document") return [];
    const document = input.documents[failure.document];
    if (!document) return [];
    const { replacement, ...explanation } = explain(document, context);
    const isLost = !replacement && failure.kind !== "null-document";
    const patches: Patch[] = isLost
      ? [{ kind: "leave-out", part: document }]
      : [{ kind: "document", document, replacement: replacement ? [replacement] : [] }];
    return [
      {
        rule: "values-not-yaml",
        span: placeOf(document),
        path: [],
        subject: document,
        wrote: show(document),
        patches,
        ...explanation,
      },
    ];
  },
};

function explain(document: Value, context: RuleContext): Explanation {
  const { files, resource } = context;
  if (document.kind === "null") {
    const advice = say`Leave the null out with ${code("compact")}.`;
    const list = resource.arguments.get("values")?.value;
    return {
      cause: say`provider 2 refuses a null in ${code("values")}`,
      advice,
      fixes: () => (list ? wrapExpression(files, list, "compact(", ")", advice) : []),
    };
  }
  if (document.kind !== "string") {
    return {
      cause: say`${code("values")} takes YAML text, and this is ${noun(document)}`,
      replacement: "entries" in document ? retext(document, JSON.stringify(toJson(document))) : undefined,
      advice: say`Pass the value through ${code("yamlencode")}.`,
      fixes: () => callWith(files, document, "yamlencode"),
    };
  }
  return (
    encodedTwice(document, context) ??
    pathGiven(document, context) ?? {
      cause: say`Helm needs a map at the top of each text in ${code("values")}`,
      advice: say`Write the text as ${code("key: value")} lines.`,
    }
  );
}

function encodedTwice(document: StringValue, { files }: RuleContext): Explanation | undefined {
  const call = findStep(document, "call");
  const [text] = call?.arguments ?? [];
  if (!call || !/^(yaml|json)encode$/.test(call.name) || text?.kind !== "string") return undefined;
  const advice = say`Take ${code(call.name)} out: the text is YAML already.`;
  const syntax = files.expressionAt(call.span)?.expression;
  const argument = syntax?.kind === "call" ? syntax.arguments[0] : undefined;
  const ends = argument && [
    { ...call.span, end: argument.span.start },
    { ...call.span, start: call.span.end - 1 },
  ];
  const fixes = () =>
    offer(
      advice,
      ends?.map((span) => ({ span, text: "" })),
    );
  return {
    cause: say`${code(call.name)} turns this YAML text into one quoted string`,
    replacement: text,
    advice,
    fixes,
  };
}

function pathGiven(document: StringValue, { files, resource }: RuleContext): Explanation | undefined {
  const file = files.workspace.realPath(posix.join(resource.rootFolder, document.value));
  if (!file || files.workspace.kind(file) !== "file") return undefined;
  const value = files.text(file);
  const span = { file, start: 0, end: value.length };
  return {
    cause: say`${code("values")} takes YAML text, and this is a file's name`,
    replacement: {
      kind: "string",
      value,
      origin: written(span),
      pieces: [{ kind: "written", length: value.length, span, syntax: "plain" }],
    },
    advice: say`Read the file with ${code("file")}.`,
    fixes: () => callWith(files, document, "file"),
  };
}
