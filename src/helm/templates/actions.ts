import { posix } from "node:path";
import { oncePer } from "../../memo.ts";
import type { Chart } from "../chart.ts";

/** A `{{ ... }}` of a template. */
export interface Action {
  readonly text: string;
  readonly template: string;
  readonly line: number;
  readonly endLine: number;
  /** The named template that it lies in. */
  readonly definition?: string;
  /** The innermost `if`, `else`, `with`, `range` or `define` around it. */
  readonly guard?: Action;
  /** The same for the text that follows it. */
  guardAfter?: Action;
}

export const actionsByTemplate = oncePer(
  (chart: Chart): ReadonlyMap<string, readonly Action[]> =>
    new Map([...chart.templates()].map(([name, source]) => [name, actionsOf(name, source)])),
);

export function namesCalledIn(text: string): string[] {
  const names = /\b(include|template)\b/.test(text) ? text.matchAll(/"([^"\s]+)"/g) : [];
  return [...new Set([...names].flatMap(([, name = ""]) => [name, posix.basename(name)]))];
}

export function actionsOf(template: string, source: string): Action[] {
  const actions: Action[] = [];
  // For each open block, its latest branch. An `else` is guarded by the branch before it.
  const open: Action[] = [];
  let [line, done] = [1, 0];
  for (let start = source.indexOf("{{"); start !== -1; start = source.indexOf("{{", done)) {
    const isComment = /^-?\s*\/\*/.test(source.slice(start + 2, start + 10));
    const from = isComment ? source.indexOf("*/", start) : start;
    const end = from === -1 ? -1 : closingAfter(from, source);
    if (end === -1) break;
    const first = line + newlinesIn(source.slice(done, start));
    const text = isComment
      ? ""
      : source
          .slice(start + 2, end)
          .replace(/^-\s/, "")
          .trim();
    [line, done] = [first + newlinesIn(source.slice(start, end)), end + 2];
    const [keyword] = /^\w*/.exec(text) ?? [];
    const guard = open.at(-1);
    if (keyword === "end" || keyword === "else") open.pop();
    const definition = /^(?:define|block)\s+"([^"]+)"/.exec(text)?.[1] ?? guard?.definition;
    const action: Action = { text, template, definition, line: first, endLine: line, guard };
    if (/^(if|else|with|range|define|block)$/.test(keyword ?? "")) open.push(action);
    action.guardAfter = open.at(-1);
    actions.push(action);
  }
  return actions;
}

/** Braces within a literal do not close an action. */
function closingAfter(from: number, source: string): number {
  const tokens = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|`[^`]*`?|'.'|\}\}/g;
  tokens.lastIndex = from;
  for (let token = tokens.exec(source); token; token = tokens.exec(source)) if (token[0] === "}}") return token.index;
  return -1;
}

function newlinesIn(text: string): number {
  return text.split("\n").length - 1;
}
