import { overlay } from "../workspace/edit.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Files that stay as they were when each was first read, whatever happens on disk. */
export interface Snapshot extends Workspace {
  /** A file that was read, and that is another in `current`. */
  changedIn(current: Workspace): string | undefined;
}

export function snapshotOf(workspace: Workspace): Snapshot {
  const contents = new Map<string, Buffer>();
  return {
    ...overlay(workspace, new Map()),
    read: (path) => {
      const file = workspace.realPath(path) ?? path;
      const content = contents.get(file) ?? workspace.read(file);
      if (content) contents.set(file, content);
      return content;
    },
    changedIn: (current) => [...contents].find(([file, content]) => !current.read(file)?.equals(content))?.[0],
  };
}
