import { offer, wrap } from "../edits/candidate.ts";
import { addAfter, removeNode } from "../edits/hcl-edits.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { shiftLines } from "../edits/yaml-block-edits.ts";
import type { Attribute, Block } from "../hcl/syntax.ts";
import { attributeOf } from "../hcl/walk.ts";
import { code, say } from "../report/phrase.ts";
import { nullValue, written } from "../value/build.ts";
import { isEmpty } from "../value/shape.ts";
import type { Edit } from "../workspace/edit.ts";
import type { Span } from "../workspace/span.ts";
import type { Hypothesis, RuleContext } from "./rule.ts";

const BLOCKS_IN_2 = ["set", "set_list", "set_sensitive", "postrender"];

type Words = Pick<Hypothesis, "cause" | "wrote" | "advice">;

/** Arguments in a form that the provider's schema refuses. The schema is the proof, so there is no experiment. */
export function providerSyntax({ files, resource }: RuleContext): Hypothesis[] {
  const { block, helmProvider } = resource;
  const blocks = block.body.blocks.filter((nested) => BLOCKS_IN_2.includes(nameOf(nested)));
  const attributes = block.body.attributes.filter(({ name }) => BLOCKS_IN_2.includes(name));
  const hypotheses: Hypothesis[] = [];
  if (helmProvider === 3 && blocks[0]) {
    const name = nameOf(blocks[0]);
    const words = {
      cause: say`provider 3 takes ${code(name)} as an argument, not as blocks`,
      wrote: [code(`${name} { ... }`)],
      advice: say`Write ${code(`${name} = [{ ... }]`)}.`,
    };
    hypotheses.push(
      hypothesis(blocks[0].header, words, () =>
        BLOCKS_IN_2.flatMap((type) =>
          toArgument(
            files,
            blocks.filter((nested) => nameOf(nested) === type),
          ),
        ),
      ),
    );
  }
  if (helmProvider === 2 && attributes[0]) {
    const { name, nameSpan } = attributes[0];
    const words = {
      cause: say`provider 2 takes ${code(name)} as blocks, not as an argument`,
      wrote: [code(`${name} = ...`)],
      advice: say`Write ${code(`${name} { ... }`)} blocks.`,
    };
    hypotheses.push(hypothesis(nameSpan, words, () => attributes.map((attribute) => toBlocks(files, attribute))));
  }
  const values = resource.arguments.get("values");
  if (values && (values.value.kind === "string" || "entries" in values.value)) {
    const { value, nameSpan } = values.attribute;
    const [opening, closing] =
      values.value.kind === "string"
        ? ["[", value.kind === "template" && value.syntax === "heredoc" ? "\n]" : "]"]
        : ["[yamlencode(", ")]"];
    const words = {
      cause: say`${code("values")} takes a list of YAML texts`,
      wrote: say`${values.value.kind === "string" ? "one text" : "a map"}`,
      advice: say`Write ${code(`values = ${opening}...${closing.trim()}`)}.`,
    };
    hypotheses.push(hypothesis(nameSpan, words, () => wrap(value.span, opening, closing)));
  }
  return hypotheses;
}

/** The provider skips `set_wo` without a word unless it has a revision. */
export function ignoredWriteOnly({ files, resource }: RuleContext): Hypothesis[] {
  const [entries, revision] = ["set_wo", "set_wo_revision"].map((name) => resource.arguments.get(name));
  if (!entries || revision || isEmpty(entries.value) || entries.value.kind === "unknown") return [];
  const words = {
    cause: say`the provider ignores ${code("set_wo")} unless ${code("set_wo_revision")} is set`,
    wrote: [code("set_wo = ...")],
    advice: say`Add ${code("set_wo_revision = 1")}, and raise it whenever a value changes.`,
  };
  return [
    hypothesis(entries.attribute.span, words, () => [addAfter(files, entries.attribute, "set_wo_revision = 1", true)]),
  ];
}

function hypothesis(span: Span, words: Words, edits: () => Edit[]): Hypothesis {
  return {
    rule: "provider-syntax",
    span,
    path: [],
    subject: nullValue(written(span)),
    patches: [],
    ...words,
    fixes: () => offer(words.advice, edits()),
  };
}

function nameOf(block: Block): string {
  return block.type === "dynamic" ? (block.labels[0] ?? "") : block.type;
}

function deeper(text: string, by: number): string {
  return text.includes("<<") ? text : shiftLines(text, by).trimStart();
}

function toArgument(files: SourceFiles, blocks: readonly Block[]): Edit[] {
  const [first, ...others] = blocks;
  if (!first) return [];
  const pad = files.indentation(first.span);
  const lists: string[] = [];
  let items: string[] = [];
  const flush = (): void => {
    if (items.length > 0) lists.push(`[\n${items.join("")}${pad}]`);
    items = [];
  };
  for (const block of blocks) {
    if (block.type === "dynamic") {
      flush();
      lists.push(asFor(files, block));
    } else items.push(`${pad}  ${deeper(files.slice(block.body.span), 2)},\n`);
  }
  flush();
  const value =
    first.type === "postrender"
      ? files.slice(first.body.span)
      : lists.length === 1
        ? lists[0]
        : `concat(${lists.join(", ")})`;
  return [
    { span: first.span, text: `${nameOf(first)} = ${value}` },
    ...others.map((block) => removeNode(files, block)),
  ];
}

function asFor(files: SourceFiles, block: Block): string {
  const [collection, iterator] = [attributeOf(block.body, "for_each"), attributeOf(block.body, "iterator")];
  const content = block.body.blocks.find(({ type }) => type === "content");
  const name = iterator ? files.slice(iterator.span) : nameOf(block);
  const body = content
    ? files.slice(content.body.span).replace(new RegExp(`\\b${name}\\.(key|value)\\b`, "g"), "$1")
    : "{}";
  return `[for key, value in ${collection && files.slice(collection.span)} : ${deeper(body, -2)}]`;
}

function toBlocks(files: SourceFiles, { name, value, span }: Attribute): Edit {
  const pad = files.indentation(span);
  const block = (header: string, fields: readonly string[], depth: string): string =>
    `${header} {\n${fields.map((field) => `${depth}  ${field}\n`).join("")}${depth}}`;
  const objects = value.kind === "tuple" ? value.items : [value];
  if (objects.every((item) => item.kind === "object")) {
    const fieldsOf = (item: (typeof objects)[number]): string[] =>
      item.items.map(
        (field) => `${files.slice(field.key.span).replaceAll('"', "")} = ${files.slice(field.value.span)}`,
      );
    return { span, text: objects.map((item) => block(name, fieldsOf(item), pad)).join(`\n\n${pad}`) };
  }
  const fields = [
    `name = ${name}.value.name`,
    `value = ${name}.value.value`,
    ...(name === "set_list" ? [] : [`type = try(${name}.value.type, null)`]),
  ];
  return {
    span,
    text: block(
      `dynamic "${name}"`,
      [`for_each = ${files.slice(value.span)}`, block("content", fields, `${pad}  `)],
      pad,
    ),
  };
}
