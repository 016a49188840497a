import { code, say } from "../report/phrase.ts";
import type { SetEntry } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { spanKey } from "../workspace/span.ts";
import { type Candidate, type JointPart, offer } from "./candidate.ts";
import { fieldOf, removeNode, setField } from "./hcl-edits.ts";
import { hclString } from "./hcl-text.ts";
import { isInLoop } from "./journey.ts";
import { setJsonType } from "./json-edits.ts";
import { authoredSyntax, type EntrySyntax, ownSyntax } from "./set-entry.ts";
import type { SourceFiles } from "./source-files.ts";

type SetType = "string" | "auto";

/** Ways to give one entry another `type`, and leave the other entries of its loop as they are. */
export function setType(files: SourceFiles, entry: SetEntry, type: SetType): Candidate[] {
  if (entry.argument === "set_list") return [];
  const [own, authored] = [ownSyntax(files, entry), authoredSyntax(files, entry)];
  const remedy =
    type === "string"
      ? say`Give the entry ${code('type = "string"')}.`
      : say`Take ${code("type")} out, so that Helm reads the type from the text.`;
  const atAuthor = authored && typeEdits(files, authored, type);
  if (!own || !isInLoop(own)) return offer(remedy, atAuthor ?? setJsonType(entry, type));

  const forwarding = atAuthor && forwardType(files, own);
  return [
    ...offer(remedy, atAuthor),
    ...offer(
      say`Add ${code('type = "string"')}, and pass ${code("type")} on to the release.`,
      forwarding && [...atAuthor, ...forwarding],
    ),
    ...offer(remedy, fieldOf(own.holder, "type") && type === "string" ? undefined : typeEdits(files, own, type)),
    typeByName(files, own, entry, type),
  ];
}

function typeEdits(files: SourceFiles, { holder }: EntrySyntax, type: SetType): Edit[] | undefined {
  if (type === "string") return setField(files, holder, "type", '"string"');
  const field = fieldOf(holder, "type");
  return field && [removeNode(files, field)];
}

function forwardType(files: SourceFiles, { holder, expression }: EntrySyntax): Edit[] | undefined {
  if (fieldOf(holder, "type") || (expression.kind !== "member" && expression.kind !== "index")) return undefined;
  return setField(files, holder, "type", `try(${files.slice(expression.target.span)}.type, null)`);
}

function typeByName(files: SourceFiles, { holder, name }: EntrySyntax, entry: SetEntry, type: SetType): Candidate {
  const existing = fieldOf(holder, "type");
  const otherwise = existing ? files.slice(existing.value.span) : '"auto"';
  const build = (parts: readonly JointPart[]): Edit[] => {
    const names = parts.map(({ text }) => text).join(", ");
    const subject = files.slice(name.span);
    const test = parts.length === 1 ? `${subject} == ${names}` : `contains([${names}], ${subject})`;
    return setField(files, holder, "type", `${test} ? "${type}" : ${otherwise}`);
  };
  return {
    remedy: say`Set ${code(`type = "${type}"`)} for this entry alone, since the others need the type that they have.`,
    edits: [],
    joint: {
      key: `${type} ${spanKey(holder.span)}`,
      part: { node: holder, path: [], text: hclString(entry.name.value) },
      build,
    },
  };
}
