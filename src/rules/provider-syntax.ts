import { offer, wrap } from "../edits/candidate.ts";
import { addAfter, removeNode } from "../edits/hcl-edits.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { shiftLines } from "../edits/yaml-block-edits.ts";
import type { Attribute, Block } from "../hcl/syntax.ts";
import { attributeOf } from "../hcl/walk.ts";
import { code, say } from "../report/phrase.ts";
import type { ArgumentProblem } from "../resources/model.ts";
import { nestedType } from "../terraform/modules/module.ts";
import type { Edit } from "../workspace/edit.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { aboutSpan } from "./support/causes.ts";
import { refusedEntry } from "./support/entries.ts";

const BLOCKS_IN_2 = ["set", "set_list", "set_sensitive", "postrender"];

type Explanation = Pick<Hypothesis, "cause" | "wrote" | "advice"> & { readonly edits: () => Edit[] };

export const providerSyntax: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "argument") return [];
    const explanation = EXPLANATIONS[failure.problem.code]?.(context);
    if (!explanation) return [];
    const { wrote, cause, advice, edits } = explanation;
    const fixes = () => offer(advice, edits());
    return [{ ...aboutSpan(failure.span, wrote), rule: "provider-syntax", path: [], cause, advice, fixes }];
  },

  forUnreadable: (failure, _, context) =>
    failure.kind === "set-syntax" ? [] : refusedEntry(failure, "provider-syntax", context),
};

const EXPLANATIONS: Partial<Record<ArgumentProblem["code"], (context: RuleContext) => Explanation | undefined>> = {
  "blocks-for-argument"({ files, resource }) {
    const blocks = resource.block.body.blocks.filter((nested) => BLOCKS_IN_2.includes(nestedType(nested)));
    const name = blocks[0] ? nestedType(blocks[0]) : "";
    const ofType = (type: string): Block[] => blocks.filter((nested) => nestedType(nested) === type);
    return {
      cause: say`provider 3 takes ${code(name)} as an argument, not as blocks`,
      wrote: [code(`${name} { ... }`)],
      advice: say`Write ${code(`${name} = [{ ... }]`)}.`,
      edits: () => BLOCKS_IN_2.flatMap((type) => toArgument(files, ofType(type))),
    };
  },

  "argument-for-blocks"({ files, resource }) {
    const attributes = resource.block.body.attributes.filter(({ name }) => BLOCKS_IN_2.includes(name));
    const name = attributes[0]?.name ?? "";
    return {
      cause: say`provider 2 takes ${code(name)} as blocks, not as an argument`,
      wrote: [code(`${name} = ...`)],
      advice: say`Write ${code(`${name} { ... }`)} blocks.`,
      edits: () => attributes.map((attribute) => toBlocks(files, attribute)),
    };
  },

  "values-not-a-list"({ resource }) {
    const values = resource.arguments.get("values");
    if (!values) return undefined;
    const { value } = values.attribute;
    const [opening, closing] =
      values.value.kind === "string"
        ? ["[", value.kind === "template" && value.syntax === "heredoc" ? "\n]" : "]"]
        : ["[yamlencode(", ")]"];
    return {
      cause: say`${code("values")} takes a list of YAML texts`,
      wrote: say`${values.value.kind === "string" ? "one text" : "a map"}`,
      advice: say`Write ${code(`values = ${opening}...${closing.trim()}`)}.`,
      edits: () => wrap(value.span, opening, closing),
    };
  },

  "no-revision"({ files, resource }) {
    const entries = resource.arguments.get("set_wo");
    return {
      cause: say`the provider ignores ${code("set_wo")} unless ${code("set_wo_revision")} is set`,
      wrote: [code("set_wo = ...")],
      advice: say`Add ${code("set_wo_revision = 1")}, and raise it whenever a value changes.`,
      edits: () => (entries ? [addAfter(files, entries.attribute, "set_wo_revision = 1", true)] : []),
    };
  },
};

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
    { span: first.span, text: `${nestedType(first)} = ${value}` },
    ...others.map((block) => removeNode(files, block)),
  ];
}

function asFor(files: SourceFiles, block: Block): string {
  const [collection, iterator] = [attributeOf(block.body, "for_each"), attributeOf(block.body, "iterator")];
  const content = block.body.blocks.find(({ type }) => type === "content");
  const name = iterator ? files.slice(iterator.span) : nestedType(block);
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
