import { isJsonFile } from "../../edits/source-files.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { nestedType } from "../../terraform/modules/module.ts";
import { isEmpty } from "../../value/shape.ts";
import type { Span } from "../../workspace/span.ts";
import type { ArgumentProblem, Failure } from "../model.ts";

const BLOCKS_IN_2 = ["set", "set_list", "set_sensitive", "postrender"];

/** The `plan` stage: arguments in a form that the provider refuses, or skips without a word. */
export function planFailures({ block, helmProvider, arguments: given }: ResourceInstance): Failure[] {
  const failure = (code: ArgumentProblem["code"], span: Span | undefined | false): Failure[] =>
    span
      ? [{ kind: "argument", stage: "plan", key: code, problem: { code }, span, isSilent: code === "no-revision" }]
      : [];
  const [values, writeOnly] = [given.get("values"), given.get("set_wo")];
  const isIgnored = writeOnly && !isEmpty(writeOnly.value) && writeOnly.value.kind !== "unknown";
  const ignored = failure("no-revision", isIgnored && !given.has("set_wo_revision") && writeOnly.attribute.span);
  if (isJsonFile(block.span.file)) return ignored;
  const nested = block.body.blocks.find((each) => BLOCKS_IN_2.includes(nestedType(each)));
  const attribute = block.body.attributes.find(({ name }) => BLOCKS_IN_2.includes(name));
  const isLone = values && (values.value.kind === "string" || "entries" in values.value);
  return [
    ...failure("blocks-for-argument", helmProvider === 3 && nested?.header),
    ...failure("argument-for-blocks", helmProvider === 2 && attribute?.nameSpan),
    ...failure("values-not-a-list", isLone && values.attribute.nameSpan),
    ...ignored,
  ];
}
