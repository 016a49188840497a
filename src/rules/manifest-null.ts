import { filterNulls, removeKey } from "../edits/key-edits.ts";
import { isSpeltOut } from "../edits/value-edits.ts";
import type { ProblemCode } from "../kubernetes/problem.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { isEmpty } from "../value/shape.ts";
import type { Rule } from "./rule.ts";
import { about } from "./support/describe.ts";

const NULL = code("null");

const STORIES: Partial<Record<ProblemCode, { cause: Phrase; arrives: Phrase }>> = {
  "null-vanishes": {
    cause: say`the provider plans this ${NULL} but never sends it, so the result differs from the plan`,
    arrives: say`nothing`,
  },
  "null-becomes-object": { cause: say`the provider sends this ${NULL} as an empty object`, arrives: [code("{}")] },
  "emptied-object": {
    cause: say`this update empties an object that had fields, and the API server then makes it ${NULL}`,
    arrives: [code("{}")],
  },
};

export const manifestNull: Rule = {
  forMismatch(node, expected, context) {
    const story = STORIES[expected.code];
    if (!story || !isEmpty(node.value)) return [];
    return [
      {
        ...about(node, context),
        ...story,
        rule: "manifest-null",
        patches: replaceWith(node.path, undefined),
        fixes: () =>
          isSpeltOut(context.files, node) && node.key
            ? removeKey(context.files, node)
            : filterNulls(context.files, node),
        advice: say`Leave the key out when it has no value.`,
      },
    ];
  },
};
