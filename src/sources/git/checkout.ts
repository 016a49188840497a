import type { MemoryFile } from "../../workspace/memory.ts";
import { childPath } from "../../workspace/workspace.ts";
import { SourceError, shown } from "../error.ts";
import { Quota } from "../quota.ts";
import { type GitObject, readPack } from "./pack.ts";

const FOLDER_MODE = "40000";
const LINK_MODE = "120000";
const SUBMODULE_MODE = "160000";
const MAX_PATH_LENGTH = 1024;

/** A commit's files, in memory. Submodules are left out. The commit's id may be abbreviated. */
export function checkOut(pack: Buffer, commit: string): Map<string, MemoryFile> {
  const objects = readPack(pack);
  const [, found] = [...objects].find(([id, { type }]) => type === "commit" && id.startsWith(commit)) ?? [];
  if (!found) throw new SourceError(`its repository has no commit ${commit}`);

  const files = new Map<string, MemoryFile>();
  const quota = new Quota();
  const folders = [{ path: ".", id: found.content.toString("latin1", "tree ".length, "tree ".length + 40) }];
  for (const folder of folders) {
    for (const { mode, name, id } of treeEntries(contentOf(objects, folder.id))) {
      const path = childPath(folder.path, name);
      if (/^\.{0,2}$|\//.test(name) || path.length > MAX_PATH_LENGTH) {
        throw new SourceError(`its repository has a file with the unsafe name ${shown(name)}`);
      }
      const content = mode === FOLDER_MODE || mode === SUBMODULE_MODE ? undefined : contentOf(objects, id);
      quota.addFile(content?.length ?? 0);
      if (mode === FOLDER_MODE) folders.push({ path, id });
      if (content) files.set(path, mode === LINK_MODE ? { link: content.toString("utf8") } : content);
    }
  }
  return files;
}

function contentOf(objects: ReadonlyMap<string, GitObject>, id: string): Buffer {
  const object = objects.get(id);
  if (!object) throw new SourceError("its host sent an incomplete git pack");
  return object.content;
}

function* treeEntries(tree: Buffer): Generator<{ mode: string; name: string; id: string }> {
  for (let at = 0; at < tree.length; ) {
    const space = tree.indexOf(" ", at);
    const end = tree.indexOf(0, at);
    if (space === -1 || end < space) throw new SourceError("its host sent a damaged git tree");
    const mode = tree.toString("latin1", at, space).replace(/^0/, "");
    yield { mode, name: tree.toString("utf8", space + 1, end), id: tree.toString("hex", end + 1, end + 21) };
    at = end + 21;
  }
}
