import { placeOf } from "../edits/journey.ts";
import { entryOf, entryPlace } from "../edits/set-entry.ts";
import { respell } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { object, tuple } from "../value/build.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import { isEmpty } from "../value/shape.ts";
import { isRemote } from "../workspace/mount.ts";
import type { Rule } from "./rule.ts";
import { noun, show } from "./support/describe.ts";
import { entryPath } from "./support/entries.ts";
import { patchedFrom } from "./support/meaning.ts";

export const setParentShape: Rule = {
  forUnreadable(failure, _, context) {
    if (failure.kind !== "set-parent") return [];
    const { entry, parent, path } = failure;
    const wantsList = typeof entryPath(entry)[path.length] === "number";
    const empty = wantsList ? tuple([], patchedFrom(parent)) : object([], patchedFrom(parent));
    const isBlank =
      isEmpty(parent) &&
      !entryOf(parent) &&
      !isRemote(parent.origin.span.file) &&
      path.every((step) => typeof step === "string");
    const remedy = say`Make ${excerpt(formatPath(path))} ${noun(empty)}: write ${show(empty)}.`;
    return [
      {
        rule: "set-parent-shape",
        span: isBlank ? placeOf(parent) : entryPlace(context.files, entry, "name"),
        path,
        subject: isBlank ? parent : entry.name,
        cause: say`${code(entry.argument)} cannot put ${show(entry.name)} below ${noun(parent)}`,
        wrote: say`${show(parent)} at ${excerpt(formatPath(path))}`,
        patches: isBlank ? [{ kind: "last-document", path, value: empty }] : [{ kind: "leave-out", part: entry }],
        fixes: () => (isBlank ? respell(context.files, { path, value: parent }, empty, remedy) : []),
        advice: isBlank ? remedy : say`Give ${excerpt(formatPath(path))} one shape in all places that set it.`,
      },
    ];
  },
};
