import { groupBy } from "../collections.ts";
import { blocksToArgument, repeatOf } from "../edits/blocks-to-argument.ts";
import { setField } from "../edits/hcl-edits.ts";
import { lineEdits } from "../edits/line-edits.ts";
import { SourceFiles } from "../edits/source-files.ts";
import { formatHcl } from "../hcl/format/format.ts";
import { parseFile } from "../hcl/parse.ts";
import type { Block, Body } from "../hcl/syntax.ts";
import { differences } from "../kubernetes/differences.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import type { Fix } from "../report/report.ts";
import { effectOf, placeNamed } from "../resources/differences.ts";
import type { Subject } from "../resources/model.ts";
import { changedPaths } from "../resources/patch.ts";
import type { Break } from "../terraform/helm-syntax/breaks.ts";
import { blocksOf, contentOf, type Part } from "../terraform/helm-syntax/parts.ts";
import { nestedType } from "../terraform/modules/module.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import { nodeAt, toJson } from "../value/tree.ts";
import { hasMarker } from "../value/unknown.ts";
import type { Path, Value } from "../value/value.ts";
import { applyEdits, type Edit } from "../workspace/edit.ts";
import { memoryWorkspace } from "../workspace/memory.ts";
import { positionAt, type Span, spanKey } from "../workspace/span.ts";
import { fixOf, hashicorpAccepts } from "./fixes.ts";
import { hasSameComments, hasSameEntries } from "./same-entries.ts";

/** Why no fix is offered, as a clause. */
export interface Refusal {
  readonly refusal: Phrase;
}

/** One release as it is written, read by each provider. */
export interface Readings {
  readonly two: Subject;
  readonly three: Subject;
  /** By provider 3, with `set` and `set_sensitive` in the opposite order. */
  readonly reversed: Subject;
}

/** Each block is rewritten as a file of its own, so that its fix touches no line of another's. */
const FILE = "block.tf";
const RESERVED = /^(var|local|module|data|each)$/;
const UNSAFE: Refusal = { refusal: say`helmproof cannot rewrite this code safely` };

/** The fix of the breaks of one top-level block, if the new code reads back as the old did. */
export async function migrated(
  block: Span,
  breaks: readonly Break[],
  files: SourceFiles,
  skipSyntaxGate: boolean,
): Promise<{ readonly fix: Fix; readonly words: Phrase } | Refusal> {
  const iterators = strayIterators(breaks, files);
  if ("refusal" in iterators) return iterators;
  const lines = files.lines(block);
  const withLineFeeds = (text: string): string => text.replaceAll("\r\n", "\n");
  const old = withLineFeeds(files.slice(lines));
  const references = new Map(
    breaks.flatMap((each) => (each.kind === "reference" ? [[spanKey(each.span), each.edits]] : [])),
  );
  const shifted = [...references.values(), iterators.edits].flat().map(({ span, text }) => ({
    span: { ...span, start: span.start - lines.start, end: span.end - lines.start },
    text,
  }));
  let text: string | Refusal = withLineFeeds(applyEdits(files.slice(lines), shifted));
  for (const each of breaks) if (each.kind === "blocks") text = withArgument(text, (top) => top.body, each.part);
  if (typeof text !== "string") return text;

  const texts = new Map([[FILE, formatHcl(old) === old ? formatHcl(text) : text]]);
  if (!topOf(text) || !hasSameComments(old, text) || !(skipSyntaxGate || (await hashicorpAccepts(texts))))
    return UNSAFE;
  const above = positionAt(files.text(block.file), lines.start).line - 1;
  const edits = lineEdits(new SourceFiles(memoryWorkspace({ [FILE]: old })), texts);
  return {
    words: iterators.words,
    fix: fixOf(
      edits.map((edit) => ({ ...edit, file: block.file, line: edit.line + above, endLine: edit.endLine + above })),
    ),
  };
}

/** How it was shown that provider 3 deploys what provider 2 did. It completes "Checked by ...". */
export async function compareProviders({
  two,
  three,
  reversed,
}: Readings): Promise<{ readonly method?: string } | Refusal> {
  const [was, is, other] = [two.read(), three.read(), reversed.read()];
  // Provider 2 refuses these values too, so there is no release to keep as it is.
  if (!was) return {};
  if (!is) return { refusal: say`provider 3 cannot read these entries in this order, and provider 2 could` };
  // Provider 2 orders entries by a hash of their values, so with an unknown nobody can tell which one it kept.
  const tie = differences(toJson(is), other && toJson(other)).find(
    ({ before, after }) => other && hasMarker(JSON.stringify([before, after])),
  );
  if (tie)
    return {
      refusal: say`several entries set ${named(tie.path, is)}, and provider 2 may have kept another than the last`,
    };

  const [changed] = changedPaths(was, is);
  const [before, after] = await Promise.all([two.simulate([]), three.simulate([])]);
  const isRendered = before.objects && after.objects;
  const [difference] = isRendered ? await effectOf(before, after) : [];
  if (changed && (difference || !isRendered)) return { refusal: otherValue(changed, was, is, other) };
  if (difference) {
    return { refusal: say`the Helm in provider 3 renders ${placeNamed(difference)} of a ${difference.kind} otherwise` };
  }
  return { method: isRendered ? `${after.method} under both providers` : "computing the values as both providers do" };
}

function otherValue(path: Path, was: Value, is: Value, reversed: Value | undefined): Phrase {
  const place = named(path, nodeAt(is, path) ? is : was);
  return changedPaths(is, reversed).some((each) => String(each) === String(path))
    ? say`several entries set ${place}, and provider 2 kept another than the last`
    : say`provider 3 makes another value of ${place} than provider 2 did`;
}

function named(path: Path, values: Value): Phrase {
  const isSecret = path.some((_, at) => nodeAt(values, path.slice(0, at + 1))?.key?.sensitive);
  return isSecret ? say`one key` : excerpt(formatPath(path));
}

/** A block that never uses its iterator, and takes the key or value of one name that nothing declares, means that one. */
function strayIterators(breaks: readonly Break[], files: SourceFiles): { edits: Edit[]; words: Phrase } | Refusal {
  const dormant = breaks.flatMap((each) => (each.kind === "blocks" ? each.dormant : []));
  const [edits, meant]: [Edit[], Set<string>] = [[], new Set()];
  for (const own of groupBy(dormant, ({ dynamic }) => spanKey(dynamic.span)).values()) {
    const [name = ""] = own[0]?.name.split(".") ?? [];
    const isUsed = own.some(({ dynamic }) => repeatOf(dynamic)?.uses.length !== 0);
    const stray = own.find(
      (each) => isUsed || RESERVED.test(name) || ![`${name}.key`, `${name}.value`].includes(each.name),
    );
    if (stray)
      return {
        refusal: say`nothing declares ${excerpt(stray.name)}, which Terraform passes only in an empty ${code("dynamic")} block`,
      };
    for (const { dynamic } of own.slice(0, 1)) edits.push(...setField(files, dynamic, "iterator", name));
    meant.add(name);
  }
  const words = [...meant].flatMap((name) => say` Nothing declares ${excerpt(name)}, so it is taken for the iterator.`);
  return { edits, words };
}

type Locate = (top: Block) => Body | undefined;

/** The innermost blocks go first, so that each step turns blocks of nothing but arguments into objects. */
function withArgument(given: string | Refusal, locate: Locate, part: Part): string | Refusal {
  const bodyIn = (text: string | Refusal): Body | undefined => {
    const top = typeof text === "string" ? topOf(text) : undefined;
    return top && locate(top);
  };
  const blocksIn = (body: Body | undefined): Block[] => (body ? blocksOf(body, part) : []);
  let text = given;
  for (const index of blocksIn(bodyIn(text)).keys()) {
    const content: Locate = (top) => {
      const block = blocksIn(locate(top))[index];
      return block && contentOf(block);
    };
    for (const inner of part.inner) text = withArgument(text, content, inner);
  }
  const before = bodyIn(text);
  if (typeof text !== "string" || !before) return typeof text === "string" ? UNSAFE : text;
  if (blocksIn(before).length === 0) return text;
  const refusal = faultIn(before, part);
  if (refusal) return { refusal };
  const rewritten = blocksToArgument(text, before, part);
  const after = bodyIn(rewritten);
  return after && hasSameEntries(before, after, part) ? rewritten : UNSAFE;
}

/** What provider 2 refuses too. An object would hide it, since Terraform drops the attributes that a type lacks. */
function faultIn(body: Body, part: Part): Phrase | undefined {
  const blocks = blocksOf(body, part);
  const name = code(part.block);
  if (body.attributes.some((each) => each.name === part.argument))
    return say`${code(part.argument)} is given as an argument too`;
  if (!part.isList && blocks.filter(({ type }) => type !== "dynamic").length > 1)
    return say`there can be only one ${name}`;
  if (blocks.some((block) => block.type === "dynamic" && !repeatOf(block)))
    return say`a ${code("dynamic")} block lacks its ${code("for_each")} or ${code("content")}`;
  const [stray] = blocks
    .flatMap((block) => contentOf(block) ?? [])
    .flatMap((content) => [
      ...content.attributes.flatMap((each) => (part.fields.has(each.name) ? [] : each.name)),
      ...content.blocks.map(nestedType),
    ]);
  return stray === undefined ? undefined : say`${name} has no ${excerpt(stray)} in either provider`;
}

function topOf(text: string): Block | undefined {
  return parseFile(FILE, text).node?.blocks[0];
}
