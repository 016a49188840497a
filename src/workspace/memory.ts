import { indexFolders, TreeWorkspace } from "./tree.ts";
import type { Workspace } from "./workspace.ts";

export type MemoryFile = string | Buffer | { readonly link: string };

export function memoryWorkspace(files: Readonly<Record<string, MemoryFile>>): Workspace {
  const isLink = (file: MemoryFile): boolean => typeof file === "object" && "link" in file;
  const content = (path: string): Buffer => {
    const file = files[path] ?? "";
    if (Buffer.isBuffer(file)) return file;
    return Buffer.from(typeof file === "string" ? file : file.link);
  };
  return new TreeWorkspace({
    children: indexFolders(Object.entries(files).map(([path, file]) => [path, isLink(file) ? "link" : "file"])),
    size: (path) => content(path).length,
    content,
  });
}
