import { filterKey, removeKey } from "../edits/key-edits.ts";
import { entryOf } from "../edits/set-entry.ts";
import { callWith, respell } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { formatPath } from "../value/path.ts";
import type { TreeNode } from "../value/tree.ts";
import { markerFor } from "../value/unknown.ts";
import type { StringValue } from "../value/value.ts";
import { about, excerpt, keyPlace, show } from "./describe.ts";
import { replaceWith, shapeOf, textLike } from "./meaning.ts";
import type { Need, Rule, Scene, Suspect } from "./rule.ts";
import { isCollection, mismatch } from "./wrong-shape.ts";

export const invalidValue: Rule = {
  forNeed(node, need, scene) {
    const { value } = node;
    if (need.code === "forbidden-field") return [forbidden(node, scene)];
    if (need.code !== "invalid-value" || value.kind !== "string") return [];
    const base = {
      ...about(node, scene),
      rule: "invalid-value",
      cause: say`${show(value)} is not valid here`,
    } as const;
    const written = entryOf(value)?.value ?? value;
    const respelt = spellings(value, need).map((text): Suspect => {
      const meant = textLike(value, text);
      const advice = say`Write ${show(meant)}.`;
      return {
        ...base,
        mends: replaceWith(node.path, meant),
        fixes: () => [
          ...respell(scene.files, { ...node, value: written }, meant, advice),
          ...(text === value.value.trim() ? callWith(scene.files, written, "trimspace") : []),
        ],
        advice,
      };
    });
    if (!/^(binaryD|d)ata$/.test(String(node.path.at(-2)))) return respelt;
    const mends = replaceWith(node.path, textLike(value, Buffer.from(value.value).toString("base64")));
    return [
      {
        ...base,
        mends,
        fixes: () => callWith(scene.files, written, "base64encode"),
        advice: say`Encode the value with ${code("base64encode")}.`,
      },
    ];
  },
};

/** No value is allowed in such a field, so taking it out loses nothing that could be deployed. */
function forbidden(node: TreeNode, scene: Scene): Suspect {
  return {
    ...about(node, scene),
    rule: "invalid-value",
    cause: say`this object may not have ${excerpt(formatPath(node.path))}`,
    mends: replaceWith(node.path, undefined),
    fixes: () => [...removeKey(scene.files, node), ...filterKey(scene.files, node)],
    advice: say`Leave the key out.`,
  };
}

function spellings({ value }: StringValue, need: Need): string[] {
  const member = need.allowed?.find(
    (allowed) => typeof allowed === "string" && allowed.toLowerCase() === value.toLowerCase(),
  );
  const [, size, unit] = /^([\d.]+) ?([KMGT])(?:i?B|I|i)$/i.exec(value) ?? [];
  const spellings = [
    typeof member === "string" ? member : value,
    value.trim(),
    size && unit ? `${size}${unit.toUpperCase()}i` : value,
  ];
  return [...new Set(spellings)].filter((text) => text !== value);
}

/**
 * The last suspect: the value itself, with no idea of what was meant. A marker fits every check, so if the problem goes
 * with it in the value's place, the value is the cause.
 */
export function refusedValue(node: TreeNode, need: Need, scene: Scene): Suspect {
  const { value, key, path } = node;
  if (need.code === "invalid-key" && key) {
    const mends = [{ kind: "move", from: path, to: [...path.slice(0, -1), markerFor(key.value)] }] as const;
    const cause = say`${show(key)} is not a valid key`;
    return {
      rule: "invalid-value",
      span: keyPlace(node, scene),
      path,
      subject: key,
      wrote: show(key),
      cause,
      mends,
      advice: say`Change the key here, or where it comes from.`,
    };
  }
  const mends = replaceWith(path, textLike(value, markerFor(path.join("."))));
  const [wanted] = need.shapes;
  if (need.code === "wrong-type" && wanted && (isCollection(wanted) || isCollection(shapeOf(value))))
    return { ...mismatch(node, wanted, scene), mends };
  const rule = need.code === "wrong-type" ? "wrong-type" : "invalid-value";
  const cause = need.code === "missing-field" ? say`a field is missing here` : say`${show(value)} is not valid here`;
  const advice =
    need.code === "missing-field" ? say`Add the field.` : say`Change the value here, or where it comes from.`;
  return { ...about(node, scene), rule, cause, mends, advice };
}
