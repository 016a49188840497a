import { posix } from "node:path";
import { markerFor } from "../../value/unknown.ts";
import type { Span } from "../../workspace/span.ts";
import { filesBelow } from "../../workspace/workspace.ts";
import { resolvePath } from "../files.ts";
import type { CallSite } from "../functions/call.ts";
import { fileText, noteMissingFile } from "./file-failures.ts";
import { renderTemplate } from "./render-template.ts";
import { identityOf, type Scope } from "./scope.ts";
import { writtenText } from "./template.ts";

/** What a function can reach. Of a path outside the repository nothing is known, not even whether it exists. */
export function callSite(span: Span, scope: Scope): CallSite {
  const { files, folder, budget } = scope.run;
  const find = (path: string) => files.find(resolvePath(folder, path));
  const isOutside = (path: string) => path.startsWith("~") || resolvePath(folder, path).split("/")[0] === "..";
  const findToRead = (path: string) => {
    const file = find(path);
    // The path itself may be sensitive.
    if (!file && isOutside(path))
      files.notice("unreadable", span, "This file lies outside the repository, so it was not read.");
    return file;
  };
  return {
    span,
    get identity() {
      return identityOf(span, scope);
    },
    readFile: (path, isSensitive) => {
      const file = findToRead(path);
      const text = file && fileText(file, isSensitive, span, scope);
      return file && text !== undefined ? writtenText(text, { file, start: 0, end: text.length }, "plain") : undefined;
    },
    readBytes: (path) => {
      const file = findToRead(path);
      const bytes = file === undefined ? undefined : files.workspace.read(file);
      budget.charge(bytes?.length ?? 0);
      return bytes;
    },
    noteMissingFile: (call) => noteMissingFile(call, scope),
    fileExists: (path) => {
      const file = find(path);
      return isOutside(path) ? undefined : file !== undefined && files.workspace.kind(file) === "file";
    },
    listFiles: (path) => {
      const start = find(path);
      if (start === undefined) return isOutside(path) ? undefined : [];
      const found = [...filesBelow(files.workspace, start)];
      budget.spend(found.length);
      // A file that is added later changes the result too, in whichever of these folders it lands.
      for (const file of found) files.reads.add(posix.dirname(file));
      return found.map((file) => (start === "." ? file : file.slice(start.length + 1)));
    },
    renderTemplate: (template, variables) =>
      renderTemplate(template, variables, { ...scope, identity: markerFor(identityOf(span, scope)) }),
    charge: (size) => budget.charge(size),
  };
}
