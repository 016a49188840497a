// The addresses of Terraform's state, as text.

import type { SourceFiles } from "../../edits/source-files.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import type { Target } from "../../resources/target.ts";
import { blocksAt, chainOf, folderOf } from "./blocks.ts";

const KEY = /\[(?:"(?:[^"\\]|\\.)*"|\d+)\]/g;
const MODULE_STEP = new RegExp(`module\\.[\\w-]+(?:${KEY.source})?\\.`, "gy");

/** The part that names the module at this depth, such as `module.a["x"].`. */
export function modulePrefixOf(address: string, depth: number): string {
  return (address.match(MODULE_STEP) ?? []).slice(0, depth).join("");
}

export function withoutKeys(address: string): string {
  return address.replace(KEY, "");
}

/** An index stays, since it cannot be a secret. */
export function withoutTextKeys(address: string): string {
  return address.replace(KEY, (key) => (key.startsWith('["') ? "" : key));
}

/** Terraform moves the state by itself when `count` comes or goes. */
export function uncounted(address: string): string {
  return address.replace(/\[0\]$/, "");
}

/** Whether an address is the outer one, one of its instances, or lies in that module. */
export function covers(outer: string, address: string): boolean {
  return outer !== "" && address.startsWith(outer) && /^($|[.[])/.test(address.slice(outer.length));
}

/** That of a `moved`, `removed` or `import` block. Empty if it gives none. */
export function addressIn({ body }: Block, name: "from" | "to", files: SourceFiles, prefix = ""): string {
  const address = attributeOf(body, name);
  return address ? prefix + (constantText(address) ?? files.slice(address.span)) : "";
}

/** A move into a module's own child would lead on for ever. */
const MOST_ADDRESSES = 20;

/** The addresses whose state Terraform gives to this instance: by `moved` blocks, or when `count` comes or goes. */
export function formerAddresses({ resource, files }: Target): string[] {
  const moves = chainOf(resource).flatMap((own, depth) => {
    const prefix = modulePrefixOf(resource.address, depth);
    return blocksAt(files, folderOf(own))
      .filter(({ type }) => type === "moved")
      .map((block) => ({ from: addressIn(block, "from", files, prefix), to: addressIn(block, "to", files, prefix) }));
  });
  const addresses = new Set([resource.address]);
  // A set's loop also visits what is added to it, and so follows a chain.
  for (const address of addresses) {
    for (const { from, to } of moves)
      if (from && covers(to, address) && addresses.size < MOST_ADDRESSES)
        addresses.add(from + address.slice(to.length));
  }
  const recounted = resource.address.endsWith("]") ? uncounted(resource.address) : `${resource.address}[0]`;
  return [...addresses.add(recounted)].slice(1);
}
