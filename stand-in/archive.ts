import { gzipSync } from "node:zlib";
import picomatch from "picomatch";
import { Header, Pax } from "tar";
import type { Commit, Git } from "./git.ts";

const BLOCK = 512;

/** What `git archive` makes: one top folder, links kept as links, and the top .gitattributes obeyed. */
export function archive(git: Git, commit: Commit, topFolder: string): Buffer {
  const attributes = git.read(commit, ".gitattributes")?.toString() ?? "";
  const has = (name: string) => {
    const patterns = attributes.split("\n").flatMap((line) => (line.endsWith(` ${name}`) ? line.split(" ", 1) : []));
    return picomatch(patterns.map((pattern) => (pattern.includes("/") ? pattern : `**/${pattern}`)));
  };
  const [isIgnored, isSubstituted] = [has("export-ignore"), has("export-subst")];
  const blocks = [...commit.files].flatMap(([path, entry]) => {
    if (isIgnored(path) || entry.mode === "160000") return [];
    const bytes = git.bytes(entry);
    if (entry.mode === "120000") return member(`${topFolder}/${path}`, Buffer.alloc(0), bytes.toString());
    const content = isSubstituted(path) ? Buffer.from(bytes.toString().replaceAll("$Format:%H$", commit.sha)) : bytes;
    return member(`${topFolder}/${path}`, content);
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: 1 });
}

function member(path: string, content: Buffer, linkpath?: string): Buffer[] {
  const head = Buffer.alloc(BLOCK);
  const type = linkpath === undefined ? "File" : "SymbolicLink";
  const needsPax = new Header({ path, linkpath, type, size: content.length, mode: 0o644 }).encode(head);
  const padding = Buffer.alloc((BLOCK - (content.length % BLOCK)) % BLOCK);
  return [...(needsPax ? [new Pax({ path, linkpath }).encode()] : []), head, content, padding];
}
