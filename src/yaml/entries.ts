import { CST } from "yaml";
import { YamlError } from "./error.ts";

/** Refuses a key that something other than its colon follows. The library would drop that text, or take it. */
export function checkEntries(token: CST.Token | null | undefined): YamlError | undefined {
  if (token?.type === "document") return checkEntries(token.value);
  if (!CST.isCollection(token)) return undefined;
  for (const item of token.items) {
    const stray = token.type === "block-seq" ? undefined : strayAfterKey(item, token);
    if (stray) return new YamlError("a key is not followed by its colon", stray.offset);
    const inner = checkEntries(item.key) ?? checkEntries(item.value);
    if (inner) return inner;
  }
  return undefined;
}

function strayAfterKey({ start, key, sep, value }: CST.CollectionItem, map: CST.BlockMap | CST.FlowCollection) {
  if (!sep) return undefined;
  const at = sep.findIndex(({ type }) => type !== "space" && type !== "newline" && type !== "comment");
  const next = sep[at];
  if (next?.type !== "map-value-ind") return next ?? value;
  if (map.type === "flow-collection") return undefined;
  if (start.some(({ type }) => type === "explicit-key-ind")) return next.indent === map.indent ? undefined : next;
  return sep.slice(0, at).some(({ type }) => type === "newline") ? key : undefined;
}
