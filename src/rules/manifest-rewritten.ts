import { type Candidate, type JointPart, offer } from "../edits/candidate.ts";
import { addAfter, asOperand, fieldOf } from "../edits/hcl-edits.ts";
import { hclLiteral, hclString } from "../edits/hcl-text.ts";
import { allowsCalls, placeOf, stopsOf } from "../edits/journey.ts";
import { removeKey } from "../edits/key-edits.ts";
import { isSpeltOut, respell } from "../edits/value-edits.ts";
import { DEFAULT_COMPUTED_FIELDS } from "../kubernetes/manifest/check.ts";
import { code, say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { nullValue, withSensitivity } from "../value/build.ts";
import { formatPath } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { fromJson, type TreeNode } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { spanKey } from "../workspace/span.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, show } from "./support/describe.ts";
import { patchedFrom, textLike } from "./support/meaning.ts";

export const manifestRewritten: Rule = {
  forMismatch(node, expected, context) {
    if (expected.code === "rewritten") return [rewritten(node, expected, context)];
    if (expected.code === "zero-dropped") return [dropped(node, context)];
    if (expected.code === "computed-key") return computedKey(node, context);
    if (expected.code !== "write-only") return [];
    const cause = say`the API server never returns this field, so the result differs from the plan`;
    return [
      {
        ...about(node, context),
        wrote: [code(formatPath(node.path))],
        rule: "manifest-rewritten",
        cause,
        ...exempt(node.path, context),
      },
    ];
  },
};

function rewritten(node: TreeNode, { stored }: Expected, context: RuleContext): Hypothesis {
  const base = { ...about(node, context), rule: "manifest-rewritten" } as const;
  const canonical = withSensitivity(fromJson(stored ?? null, patchedFrom(node.value)), node.value.sensitive === true);
  const cause = say`the API server stores ${show(node.value)} as ${show(canonical)}, which differs from the plan`;
  const advice = say`Write it as the server stores it: ${show(canonical)}.`;
  const fixes = respell(context.files, node, canonical, advice);
  if (stored !== undefined && fixes.length > 0)
    return { ...base, cause, advice, patches: replaceWith(node.path, canonical), fixes: () => fixes };
  // One key of a map cannot be exempted, only the map.
  return {
    ...base,
    cause,
    ...exempt(
      /^(limits|requests|data|hard)$/.test(String(node.path.at(-2))) ? node.path.slice(0, -1) : node.path,
      context,
    ),
  };
}

function dropped(node: TreeNode, context: RuleContext): Hypothesis {
  const cause = say`the API server does not store ${show(node.value)} here, so the result differs from the plan`;
  const base = { ...about(node, context), rule: "manifest-rewritten", cause } as const;
  const fixes = isSpeltOut(context.files, node) ? removeKey(context.files, node) : nullWhenZero(node, context);
  if (fixes.length === 0) return { ...base, ...exempt(node.path, context) };
  const advice = say`Leave the key out, or make it ${code("null")}.`;
  return { ...base, advice, patches: replaceWith(node.path, nullValue(patchedFrom(node.value))), fixes: () => fixes };
}

function computedKey({ path }: TreeNode, { files, resource }: RuleContext): Hypothesis[] {
  const field = formatPath(path.slice(0, -1));
  const listed = resource.arguments.get("computed_fields")?.value;
  const entry =
    listed && "items" in listed
      ? listed.items.find((item) => scalarText(item) === `${field}[${JSON.stringify(path.at(-1))}]`)
      : undefined;
  if (!entry) return [];
  const advice = say`List the whole map, ${code(field)}.`;
  return [
    {
      rule: "manifest-rewritten",
      span: placeOf(entry),
      path,
      subject: entry,
      cause: say`${code("computed_fields")} names one key of a map, and the provider then leaves that key out`,
      wrote: show(entry),
      patches: [{ kind: "computed-field", field }],
      fixes: () => respell(files, { path: [], value: entry }, textLike(entry, field), advice),
      advice,
    },
  ];
}

function nullWhenZero({ value }: TreeNode, { files }: RuleContext): Candidate[] {
  return stopsOf(files, value)
    .filter(allowsCalls)
    .slice(0, 1)
    .flatMap(({ expression }) => {
      const plain = files.slice(expression.span);
      const source = asOperand(files, expression);
      const isZero =
        "items" in value || "entries" in value ? `length(${plain}) == 0` : `${source} == ${hclLiteral(value)}`;
      const text = value.kind === "bool" ? `${source} ? true : null` : `${isZero} ? null : ${source}`;
      return offer(say`Send ${code("null")} in its place, which leaves the field out.`, [
        { span: expression.span, text },
      ]);
    });
}

function exempt(
  path: Path,
  { files, resource: { block } }: RuleContext,
): Pick<Hypothesis, "patches" | "fixes" | "advice"> {
  const field = formatPath(path);
  const advice = say`List ${code(field)} in ${code("computed_fields")}.`;
  const build = (parts: readonly JointPart[]): Edit[] => {
    const names = parts.map(({ text }) => text);
    const list = fieldOf(block, "computed_fields")?.value;
    const last = list?.kind === "tuple" ? list.items.at(-1) : undefined;
    if (list)
      return [
        last
          ? addAfter(files, last, names.join(", "))
          : { span: list.span, text: `concat(${files.slice(list.span)}, [${names.join(", ")}])` },
      ];
    const manifest = fieldOf(block, "manifest");
    return manifest
      ? [
          addAfter(
            files,
            manifest,
            `computed_fields = [${[...DEFAULT_COMPUTED_FIELDS.map(hclString), ...names].join(", ")}]`,
            true,
          ),
        ]
      : [];
  };
  const joint = {
    key: `computed ${spanKey(block.span)}`,
    part: { node: block, path: [], text: hclString(field) },
    build,
  };
  return { advice, patches: [{ kind: "computed-field", field }], fixes: () => [{ remedy: advice, edits: [], joint }] };
}
