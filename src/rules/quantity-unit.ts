import { parseQuantity } from "../kubernetes/quantity.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { scalarText } from "../value/text.ts";
import { fromJson, type TreeNode, walk } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, show } from "./support/describe.ts";
import { adviceAmong, textLike } from "./support/meaning.ts";

/** No container starts with less memory than this, and no volume is that small. */
const FEWEST_BYTES = 2 ** 20;

/** Spares the walk through an object that has no such quantity. */
const MAY_HAVE_ONE = /(memory|storage|sizeLimit)"?: *"?'?[\d.]+m?\b(?!\.)|cpu"?: *"?'?[\d.]+[KkMG]/;

/** A quantity that is valid, and is off by a factor of a million or more. */
interface Slip {
  readonly cause: Phrase;
  readonly meanings: readonly [string, string];
}

export const quantityUnit: Rule = {
  inObjects(objects = [], context) {
    // A manifest is its own object. With no chart, the keys of the values are all that there is to go by.
    if (!context.chart) return scalarsIn(context.root).flatMap((node) => hypothesesOf(node, slipAt(node), context));
    const slips = new Map(
      objects
        .filter(({ text }) => MAY_HAVE_ONE.test(text))
        .flatMap(({ body }) => scalarsIn(fromJson(body, context.root.origin)))
        .flatMap((field) => {
          const slip = slipAt(field);
          return slip ? [[scalarText(field.value), slip] as const] : [];
        }),
    );
    if (slips.size === 0) return [];
    return scalarsIn(context.root).flatMap((node) => hypothesesOf(node, slips.get(scalarText(node.value)), context));
  },
};

function scalarsIn(tree: Value): TreeNode[] {
  return [...walk(tree)].filter(({ value }) => value.kind === "string" || value.kind === "number");
}

function slipAt({ path, value }: TreeNode): Slip | undefined {
  return slipOf(path, scalarText(value) ?? "");
}

function hypothesesOf(node: TreeNode, slip: Slip | undefined, context: RuleContext): Hypothesis[] {
  if (!slip) return [];
  const [meant] = slip.meanings;
  return [
    {
      ...about(node, context),
      rule: "quantity-unit",
      cause: say`${show(node.value)} ${slip.cause}`,
      patches: replaceWith(node.path, textLike(node.value, meant)),
      advice: adviceAmong(slip.meanings.map((text) => show(textLike(node.value, text)))),
      harm: {
        shownBy: (differences) =>
          differences.some(({ path, written, patched }) => patched === meant && slipOf(path, String(written))),
      },
      likely: true,
    },
  ];
}

function slipOf(path: Path, text: string): Slip | undefined {
  const [, digits, unit] = /^([\d.]+)([a-zA-Z]*)$/.exec(text) ?? [];
  const [key, holder] = [String(path.at(-1)).replace(/^(requests|limits)\./, ""), String(path.at(-2))];
  const isResource = /^(requests|limits|hard|default|defaultRequest|max|minAllowed|maxAllowed|capacity)$/.test(holder);
  const amount = digits && parseQuantity(text)?.amount;
  if (!amount || amount.isZero()) return undefined;
  if (isResource && key === "cpu" && /^[MG]i?$/.test(unit ?? ""))
    return { cause: say`is millions of processors`, meanings: [`${digits}m`, digits] };
  const isBytes = isResource
    ? /^(memory|(ephemeral-)?storage)$/.test(key)
    : holder === "emptyDir" && key === "sizeLimit";
  if (!isBytes || amount.gte(FEWEST_BYTES)) return undefined;
  if (unit === "m")
    return {
      cause: say`is in thousandths of a byte, since ${code("m")} is milli`,
      meanings: [`${digits}Mi`, `${digits}M`],
    };
  return unit === ""
    ? { cause: say`has no unit, so it is in bytes`, meanings: [`${digits}Mi`, `${digits}Gi`] }
    : undefined;
}
