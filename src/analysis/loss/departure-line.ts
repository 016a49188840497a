import { posix } from "node:path";
import { filledLines, lineChanges } from "../../edits/changed-lines.ts";
import { stepsOf } from "../../edits/journey.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { unlessPastLimit } from "../../limits.ts";
import { sourceFiles } from "../../terraform/modules/source-files.ts";
import { isRemote } from "../../workspace/mount.ts";
import { positionAt, type Span } from "../../workspace/span.ts";
import { blocksAt, chainOf, folderOf, type Standing } from "../change/blocks.ts";
import type { FileChange } from "../request.ts";
import type { State } from "./departures.ts";
import { repetitionInputs } from "./repetition-inputs.ts";

/** Finds the line of the head that takes an instance of the base away. It is always one that exists. */
export class DepartureLines {
  constructor(
    readonly state: State,
    readonly changes: readonly FileChange[],
  ) {}

  /** `twin` is an instance of the same block. The line is where the key stood, or the input that differs. */
  ofInstance(before: Standing, twin: Standing): Span | undefined {
    const { was, is } = this.state;
    const keys = before.keys.flatMap((key) => stepsOf(key).findLast(({ span }) => !isRemote(span.file))?.span ?? []);
    const [old, now] = [repetitionInputs(before, was), repetitionInputs(twin, is)];
    const own = [...now].filter(([, span]) => !isRemote(span.file));
    const differs = ([name, span]: [string, Span]): boolean => {
      const earlier = old.get(name);
      return !earlier || was.files.slice(earlier) !== is.files.slice(span);
    };
    const [name = "", input] = own.find(differs) ?? [];
    const earlier = old.get(name);
    // An input that the change takes away leaves a default in its place.
    const gap = earlier && earlier.file !== input?.file ? this.#inPlaceOf(earlier) : undefined;
    return keys.flatMap((key) => this.#inPlaceOf(key) ?? [])[0] ?? gap ?? input ?? own[0]?.[1];
  }

  /** Where the outermost block that is gone stood, or the call that now leads to another module. */
  ofBlock(before: Standing): Span | undefined {
    const { was, is } = this.state;
    let call: Block | undefined;
    for (const [depth, old] of chainOf(before).entries()) {
      if (isRemote(old.span.file)) break;
      const folder = depth === 0 ? is.root.folder : folderOf(old);
      const now = blocksAt(is.files, folder).find(
        ({ type, labels }) => type === old.type && String(labels) === String(old.labels),
      );
      if (!now) return this.#inPlaceOf(old.header) ?? this.#topOf(folder) ?? call?.header;
      const moved = ["source", "version"].flatMap((name) => {
        const [earlier, later] = [old, now].map(({ body }) => attributeOf(body, name)?.span);
        return later && (!earlier || was.files.slice(earlier) !== is.files.slice(later)) ? later : [];
      });
      if (moved[0]) return moved[0];
      call = now;
    }
    return call?.header ?? this.#topOfFile(is.environment.terragrunt) ?? this.#topOf(is.root.folder);
  }

  /** Undefined if its line stays as it is, or its file has no line left. */
  #inPlaceOf(span: Span): Span | undefined {
    const file = this.changes.find(({ previousPath }) => previousPath === span.file)?.path ?? span.file;
    const before = this.state.was.files.text(span.file);
    const at = positionAt(before, span.start).line - 1;
    const edits = lineChanges(before, this.#textOf(file), file);
    return edits.find(({ oldStart, removed }) => oldStart <= at && at < oldStart + removed.length)?.span;
  }

  /** For a file that is gone: the first line of its module, in `main.tf` if it has one. */
  #topOf(folder: string): Span | undefined {
    const files = sourceFiles(folder, this.state.is.files.workspace.list(folder)).sort();
    const isMain = (file: string): boolean => posix.basename(file).startsWith("main.");
    return [...files.filter(isMain), ...files].flatMap((file) => this.#topOfFile(file) ?? [])[0];
  }

  #topOfFile(file: string | undefined): Span | undefined {
    return file === undefined ? undefined : filledLines(this.#textOf(file), file)[0]?.span;
  }

  #textOf(file: string): string {
    return unlessPastLimit(() => this.state.is.files.text(file)) ?? "";
  }
}
