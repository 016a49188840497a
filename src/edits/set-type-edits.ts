import { isJsonFile } from "../hcl/file-names.ts";
import { code, say } from "../report/phrase.ts";
import type { SetEntry } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { contains, spanKey } from "../workspace/span.ts";
import { type Candidate, insert, type JointPart, offer } from "./candidate.ts";
import { fieldOf, removeNode, setField } from "./hcl-edits.ts";
import { hclString } from "./hcl-text.ts";
import { isInLoop, stepsOf, yamlStep } from "./journey.ts";
import { forceString } from "./parameter-edits.ts";
import { authoredSyntax, callersElement, type EntrySyntax, type EntryTerms, ownSyntax, termsOf } from "./set-entry.ts";
import type { SourceFiles } from "./source-files.ts";

type SetType = "string" | "auto";
type Spelling = EntryTerms["type"];

/** Ways to give one entry another `type`, and leave the other entries of its loop as they are. */
export function setType(files: SourceFiles, entry: SetEntry, type: SetType): Candidate[] {
  if (entry.argument === "set_list") return [];
  const [own, authored] = [ownSyntax(files, entry), authoredSyntax(files, entry)];
  const { type: spelling, asString } = termsOf(entry);
  const field = code(spelling.field);
  const remedy =
    type === "string"
      ? say`Give the entry ${code(asString)}.`
      : say`Take ${field} out, so that Helm reads the type from the text.`;
  if (entry.item && yamlStep(entry.item.value)) return offer(remedy, forceString(files, entry, type === "string"));
  const atAuthor = authored && typeEdits(files, authored, type, spelling);
  if (!own || !isInLoop(own)) return offer(remedy, atAuthor ?? (entry.item ? undefined : setJsonType(entry, type)));

  const forwarding = atAuthor && forwardType(files, own, spelling);
  const isTyped = fieldOf(own.holder, spelling.field) && type === "string";
  // A loop whose whole names come from its callers sets values of every type, whatever the callers here give it.
  const takesAnyName = own.name.kind !== "template" && callersElement(files, entry) !== undefined;
  return [
    ...offer(remedy, atAuthor),
    ...offer(
      say`Add ${code(asString)}, and pass ${field} on to the ${entry.item ? "Application" : "release"}.`,
      forwarding && [...atAuthor, ...forwarding],
    ),
    ...offer(remedy, isTyped || takesAnyName ? undefined : typeEdits(files, own, type, spelling)),
    typeByName(files, own, entry, type, spelling),
  ];
}

function typeEdits(files: SourceFiles, { holder }: EntrySyntax, type: SetType, spelling: Spelling): Edit[] | undefined {
  if (type === "string") return setField(files, holder, spelling.field, spelling.string);
  const field = fieldOf(holder, spelling.field);
  return field && [removeNode(files, field)];
}

function forwardType(
  files: SourceFiles,
  { holder, expression }: EntrySyntax,
  { field, unset }: Spelling,
): Edit[] | undefined {
  if (fieldOf(holder, field) || (expression.kind !== "member" && expression.kind !== "index")) return undefined;
  return setField(files, holder, field, `try(${files.slice(expression.target.span)}.${field}, ${unset})`);
}

function typeByName(
  files: SourceFiles,
  { holder, name }: EntrySyntax,
  entry: SetEntry,
  type: SetType,
  spelling: Spelling,
): Candidate {
  const existing = fieldOf(holder, spelling.field);
  const otherwise = existing ? files.slice(existing.value.span) : spelling.auto;
  const build = (parts: readonly JointPart[]): Edit[] => {
    const names = parts.map(({ text }) => text).join(", ");
    const subject = files.slice(name.span);
    const test = parts.length === 1 ? `${subject} == ${names}` : `contains([${names}], ${subject})`;
    const choice = `${spelling[type]} : ${otherwise}`;
    return setField(files, holder, spelling.field, choice === "true : false" ? test : `${test} ? ${choice}`);
  };
  return {
    remedy: say`Set ${code(`${spelling.field} = ${spelling[type]}`)} for this entry alone, since the others need the type that they have.`,
    edits: [],
    joint: {
      key: `${type} ${spanKey(holder.span)}`,
      part: { node: holder, path: [], text: hclString(entry.name.value) },
      build,
    },
  };
}

function setJsonType({ span, value, type }: SetEntry, to: string): Edit[] | undefined {
  if (!isJsonFile(span.file)) return undefined;
  if (type) return [{ span: type.origin.span, text: `"${to}"` }];
  const field = stepsOf(value).find((step) => contains(span, step.span))?.span;
  return field && [insert(span.file, field.end, `, "type": "${to}"`)];
}
