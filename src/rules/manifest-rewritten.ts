import { type Candidate, type JointPart, offer } from "../edits/candidate.ts";
import { addAfter, fieldOf } from "../edits/hcl-edits.ts";
import { hclLiteral, hclString } from "../edits/hcl-text.ts";
import { allowsCalls, placeOf, stopsOf } from "../edits/journey.ts";
import { removeKey } from "../edits/key-edits.ts";
import { respell } from "../edits/value-edits.ts";
import { DEFAULT_COMPUTED_FIELDS } from "../kubernetes/manifest/check.ts";
import { code, say } from "../report/phrase.ts";
import { nullValue, withSensitivity } from "../value/build.ts";
import { formatPath } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { fromJson, type TreeNode } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { spanKey } from "../workspace/span.ts";
import { about, show } from "./describe.ts";
import { mendedFrom, replaceWith, textLike } from "./meaning.ts";
import type { Need, Rule, Scene, Suspect } from "./rule.ts";
import { isSpeltOut } from "./wrong-type.ts";

export const manifestRewritten: Rule = {
  forNeed(node, need, scene) {
    if (need.code === "rewritten") return [rewritten(node, need, scene)];
    if (need.code === "zero-dropped") return [dropped(node, scene)];
    if (need.code === "computed-key") return computedKey(node, scene);
    if (need.code !== "write-only") return [];
    const cause = say`the API server never returns this field, so the result differs from the plan`;
    return [
      {
        ...about(node, scene),
        wrote: [code(formatPath(node.path))],
        rule: "manifest-rewritten",
        cause,
        ...exempt(node.path, scene),
      },
    ];
  },
};

function rewritten(node: TreeNode, { stored }: Need, scene: Scene): Suspect {
  const base = { ...about(node, scene), rule: "manifest-rewritten" } as const;
  const canonical = withSensitivity(fromJson(stored ?? null, mendedFrom(node.value)), node.value.sensitive === true);
  const cause = say`the API server stores ${show(node.value)} as ${show(canonical)}, which differs from the plan`;
  const advice = say`Write it as the server stores it: ${show(canonical)}.`;
  const fixes = respell(scene.files, node, canonical, advice);
  if (stored !== undefined && fixes.length > 0)
    return { ...base, cause, advice, mends: replaceWith(node.path, canonical), fixes: () => fixes };
  // One key of a map cannot be exempted, only the map.
  return {
    ...base,
    cause,
    ...exempt(
      /^(limits|requests|data|hard)$/.test(String(node.path.at(-2))) ? node.path.slice(0, -1) : node.path,
      scene,
    ),
  };
}

function dropped(node: TreeNode, scene: Scene): Suspect {
  const cause = say`the API server does not store ${show(node.value)} here, so the result differs from the plan`;
  const base = { ...about(node, scene), rule: "manifest-rewritten", cause } as const;
  const fixes = isSpeltOut(node, scene) ? removeKey(scene.files, node) : nullWhenZero(node, scene);
  if (fixes.length === 0) return { ...base, ...exempt(node.path, scene) };
  const advice = say`Leave the key out, or make it ${code("null")}.`;
  return { ...base, advice, mends: replaceWith(node.path, nullValue(mendedFrom(node.value))), fixes: () => fixes };
}

function computedKey({ path }: TreeNode, { files, resource }: Scene): Suspect[] {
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
      mends: [{ kind: "computed-field", field }],
      fixes: () => respell(files, { path: [], value: entry }, textLike(entry, field), advice),
      advice,
    },
  ];
}

function nullWhenZero({ value }: TreeNode, { files }: Scene): Candidate[] {
  return stopsOf(files, value)
    .filter(allowsCalls)
    .slice(0, 1)
    .flatMap(({ expression }) => {
      const plain = files.slice(expression.span);
      const source = expression.kind === "conditional" || expression.kind === "binary" ? `(${plain})` : plain;
      const isZero =
        "items" in value || "entries" in value ? `length(${plain}) == 0` : `${source} == ${hclLiteral(value)}`;
      const text = value.kind === "bool" ? `${source} ? true : null` : `${isZero} ? null : ${source}`;
      return offer(say`Send ${code("null")} in its place, which leaves the field out.`, [
        { span: expression.span, text },
      ]);
    });
}

function exempt(path: Path, { files, resource: { block } }: Scene): Pick<Suspect, "mends" | "fixes" | "advice"> {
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
  return { advice, mends: [{ kind: "computed-field", field }], fixes: () => [{ remedy: advice, edits: [], joint }] };
}
