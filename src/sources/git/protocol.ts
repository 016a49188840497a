import { SourceError, shown } from "../error.ts";

export const FLUSH = "0000";

/** One line of git's wire format, which starts with its own length. */
export function packet(line: string): string {
  return `${(Buffer.byteLength(line) + 5).toString(16).padStart(4, "0")}${line}\n`;
}

/** The payloads of a stream, without its flushes. */
export function* payloads(stream: Buffer): Generator<Buffer> {
  for (let at = 0; at < stream.length; ) {
    const head = stream.toString("latin1", at, at + 4);
    const length = Math.max(4, Number.parseInt(head, 16));
    if (!/^[\da-f]{4}$/i.test(head) || at + length > stream.length) {
      throw new SourceError("its host does not answer as a git server does");
    }
    if (length > 4) yield stream.subarray(at + 4, at + length);
    at += length;
  }
}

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
