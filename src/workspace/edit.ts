import type { Span } from "./span.ts";
import { readText, type Workspace } from "./workspace.ts";

/** Replaces a span with a text. An empty span inserts. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** The edits must lie in this text, and not overlap. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.span.start - b.span.start || a.span.end - b.span.end)) {
    result += text.slice(done, edit.span.start) + edit.text;
    done = edit.span.end;
  }
  return result + text.slice(done);
}

/** The new text of each file that the edits touch. */
export function editedFiles(workspace: Workspace, edits: readonly Edit[]): Map<string, string> {
  const files = new Set(edits.map((edit) => edit.span.file));
  return new Map(
    [...files].map((file) => {
      const own = edits.filter((edit) => edit.span.file === file);
      return [file, applyEdits(readText(workspace, file) ?? "", own)];
    }),
  );
}

/** The same tree, with other text in some of its files. */
export function overlay(workspace: Workspace, files: ReadonlyMap<string, string>): Workspace {
  return {
    realPath: (path) => workspace.realPath(path),
    kind: (path) => workspace.kind(path),
    list: (folder) => workspace.list(folder),
    deadLinks: (folder) => workspace.deadLinks(folder),
    prefetch: (paths) => workspace.prefetch(paths),
    read: (path) => {
      const text = files.get(workspace.realPath(path) ?? path);
      return text === undefined ? workspace.read(path) : Buffer.from(text);
    },
  };
}
