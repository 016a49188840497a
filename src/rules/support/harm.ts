import { LRUCache } from "lru-cache";
import { Memo } from "../../memo.ts";
import type { Difference } from "../../resources/differences.ts";
import { replaceWith } from "../../resources/patch.ts";
import { tuple } from "../../value/build.ts";
import type { TreeNode } from "../../value/tree.ts";
import type { Json } from "../../value/value.ts";
import type { Control, Harm } from "../rule.ts";
import { textLike } from "./meaning.ts";

export const ANY_CHANGE: Harm = { shownBy: (differences) => differences.length > 0 };

/** The objects change in more than quotes. */
export const CHANGES_BEHAVIOUR: Harm = {
  shownBy: (differences) =>
    differences.some((field) => withoutQuotes(field, field.written) !== withoutQuotes(field, field.patched)),
};

/** A string in an object holds one text where it would hold the other. `inName`: only as a part of a longer name. */
export function substitutes(
  arrived: string,
  meant: string,
  { inQuotes, inName = false }: { inQuotes: boolean; inName?: boolean },
): Required<Pick<Harm, "shownBy">> {
  const asPartOfName = new RegExp(`[A-Za-z_/:@-]${meant.replace(/\W/g, "\\$&")}(?!\\d)`);
  const isSwap = (field: Difference): boolean => {
    const isText = [field.written].flat().every((item) => typeof item === "string");
    if (!isText || field.path.includes("resources")) return false;
    const [written, patched] = [textOfSide(field, field.written), textOfSide(field, field.patched)];
    if (inName && !asPartOfName.test(patched)) return false;
    const swapsTo = (text: string): boolean =>
      written.replaceAll(arrived, "") === patched.replaceAll(text, "").replaceAll(arrived, "");
    return swapsTo(meant) || (inQuotes && swapsTo(`"${meant}"`));
  };
  return { shownBy: (differences) => differences.some(isSwap) };
}

/** Each value has a garble of its own, but they start in few ways, so most need no search of the render. */
const startsInLastRender = new Memo<Memo<boolean>>(new LRUCache({ max: 1 }));

function holdsStart(rendered: string, start: string): boolean {
  return startsInLastRender.get(rendered, () => new Memo()).get(start, () => rendered.includes(start));
}

/** The render holds a text that only Go's printing of a wrong type makes. */
export function prints(garble: string): Required<Pick<Harm, "possible" | "shownBy">> {
  const holds = (field: Difference, side: Json | undefined): boolean => textOfSide(field, side).includes(garble);
  return {
    possible: (rendered) => holdsStart(rendered, garble.slice(0, 4)) && rendered.includes(garble),
    shownBy: (differences) => differences.some((field) => holds(field, field.written) && !holds(field, field.patched)),
  };
}

/** A manifest has no render to show harm. A lost spelling does harm in a field of text, which is one that takes any. */
export function inTextField({ path, value }: TreeNode, { mayTakeMore }: { mayTakeMore: boolean }): Harm | undefined {
  if (path.includes("resources")) return undefined;
  const text: Control = { patches: replaceWith(path, textLike(value, "text")), outcome: "accepted" };
  const list: Control = { patches: replaceWith(path, tuple([], value.origin)), outcome: "refused" };
  return { ...ANY_CHANGE, controls: mayTakeMore ? [text] : [text, list] };
}

export function outsideTextField({ path, value }: TreeNode): Harm {
  return { ...ANY_CHANGE, controls: [{ patches: replaceWith(path, textLike(value, "text")), outcome: "refused" }] };
}

/** Whether a patch would itself put a printed Go value into an object. */
export function garbles(differences: readonly Difference[]): boolean {
  const garble = /\bmap\[|%!\w\(/;
  return differences.some(
    (field) => garble.test(textOfSide(field, field.patched)) && !garble.test(textOfSide(field, field.written)),
  );
}

export function textOfSide({ kind, path }: Difference, side: Json | undefined): string {
  if (typeof side !== "string") return JSON.stringify(side) ?? "";
  return kind === "Secret" && path[0] === "data" ? Buffer.from(side, "base64").toString() : side;
}

function withoutQuotes(field: Difference, side: Json | undefined): string {
  return textOfSide(field, side)
    .replace(/\\?["']/g, "")
    .toLowerCase();
}
