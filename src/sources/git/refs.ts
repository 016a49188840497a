import { SourceError, shown } from "../error.ts";
import { payloads } from "./packets.ts";

export interface Advertisement {
  /** From a ref's full name to its commit. */
  readonly refs: ReadonlyMap<string, string>;
  readonly capabilities: ReadonlySet<string>;
}

export function parseAdvertisement(body: Buffer): Advertisement {
  const refs = new Map<string, string>();
  let capabilities: string | undefined;
  for (const payload of payloads(body)) {
    const [, id, name, offered] = /^([\da-f]{40}) ([^\0\n]+)(?:\0(.*))?/.exec(payload.toString("utf8")) ?? [];
    // An annotated tag is followed by its commit, under the same name with ^{} after it.
    if (id && name) refs.set(name.replace(/\^\{\}$/, ""), id);
    capabilities ??= offered;
  }
  return { refs, capabilities: new Set(capabilities?.split(" ")) };
}

/** The commit that a `ref` names. It stays abbreviated if it was written so and is no ref's tip. */
export function commitOf({ refs }: Advertisement, ref: string): string {
  // Terraform checks the ref out in a clone, where a branch is also `origin/NAME`.
  const tracked = ref.replace(/^(?:(?:refs\/)?remotes\/)?origin\//, "refs/heads/");
  const names = ref ? [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`, tracked] : ["HEAD"];
  const named = names.map((name) => refs.get(name)).find(Boolean);
  if (named) return named;
  const id = ref.toLowerCase();
  if (/^[\da-f]{7,40}$/.test(id)) return [...refs.values()].find((tip) => tip.startsWith(id)) ?? id;
  throw new SourceError(ref ? `its repository has no branch or tag ${shown(ref)}` : "its repository is empty");
}
