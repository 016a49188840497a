import { oncePer } from "../once.ts";
import type { Path } from "../value/value.ts";
import type { Chart } from "./chart.ts";

/** Past this, the whole template is as good an answer, and cheaper. */
const MOST_LINES = 500;

/** A `{{ ... }}` of a template. */
interface Action {
  readonly text: string;
  readonly template: string;
  readonly line: number;
  readonly endLine: number;
  /** The innermost `if`, `else`, `with`, `range` or `define` around it. */
  readonly guard?: Action;
  /** The same for the text that follows it. */
  guardAfter?: Action;
}

interface ChartCode {
  readonly byTemplate: ReadonlyMap<string, readonly Action[]>;
  readonly byDefinition: ReadonlyMap<string, readonly Action[]>;
}

/**
 * The template code that decides what happens at some lines, or in a whole template: their own actions, the conditions
 * around them, and every variable and named template that those use. It errs on the side of too much.
 */
export function decidingCode(chart: Chart, template: string, lines?: readonly number[]): string {
  return Array.from(decidingActions(chart, template, lines), ({ text }) => text).join("\n");
}

/** The code that decides a field of an object: that of its nearest key, which a named template may write. */
export function codeOfField(chart: Chart, template: string, path: Path): string {
  const reached = new Set([template, ...Array.from(decidingActions(chart, template), (action) => action.template)]);
  const codeAt = (file: string, key: string): string[] => {
    const lines = linesOfKey(chart.templates().get(file) ?? "", key);
    return lines.length === 0 ? [] : [decidingCode(chart, file, lines.length > MOST_LINES ? undefined : lines)];
  };
  for (const key of keysOf(path)) {
    const code = [...reached].flatMap((file) => codeAt(file, key));
    // The conditions around `kind` decide whether there is an object at all.
    if (code.length > 0) return [...code, ...codeAt(template, "kind")].join("\n");
  }
  return decidingCode(chart, template);
}

function decidingActions(chart: Chart, template: string, lines?: readonly number[]): Set<Action> {
  const { byTemplate, byDefinition } = codeOf(chart);
  const own = byTemplate.get(template) ?? [];
  const atLine = (line: number): Action[] => {
    const before = own.findLast(({ endLine }) => endLine < line)?.guardAfter;
    return [...own.filter((action) => action.line <= line && line <= action.endLine), ...(before ? [before] : [])];
  };
  const found = new Set(lines ? lines.flatMap(atLine) : own);
  const followed = new Set<string>();
  const follow = (name: string, actions: () => readonly Action[] | undefined): void => {
    if (!followed.has(name)) for (const action of actions() ?? []) found.add(action);
    followed.add(name);
  };
  // A set's iterator also visits what is added meanwhile.
  for (const { text, guard, template: file } of found) {
    if (guard) found.add(guard);
    for (const [, name = ""] of text.matchAll(/\$([A-Za-z]\w*)/g)) {
      const writes = new RegExp(`\\$${name}\\b[\\s,$\\w]{0,80}:?=|\\b(set|merge\\w*) \\$${name}\\b`);
      follow(`${file} ${name}`, () => byTemplate.get(file)?.filter((action) => writes.test(action.text)));
    }
    for (const [, name = ""] of /\b(include|template)\b/.test(text) ? text.matchAll(/"([^"\s]+)"/g) : []) {
      const isFile = /\.(ya?ml|tpl|txt)$/.test(name);
      const inFiles = (): Action[] =>
        [...byTemplate].flatMap(([path, actions]) => (path.endsWith(name) ? actions : []));
      follow(name, () => byDefinition.get(name) ?? (isFile ? inFiles() : []));
    }
  }
  return found;
}

/** The lines that write a field: those of its key, or else of the nearest key above it. */
export function linesOfField(source: string, path: Path): number[] {
  return (
    keysOf(path)
      .map((key) => linesOfKey(source, key))
      .find(({ length }) => length > 0) ?? []
  );
}

function keysOf(path: Path): string[] {
  return path.filter((step) => typeof step === "string").reverse();
}

/** Each line that opens with the key, and what is indented below it. */
function linesOfKey(source: string, key: string): number[] {
  let depth: number | undefined;
  return source.split("\n").flatMap((line, index) => {
    const column = line.search(/[^\s-]/);
    if (depth !== undefined && column <= depth && !/^\s*(\{\{|#|$)/.test(line)) depth = undefined;
    if (depth === undefined && line.slice(column).replaceAll('"', "").startsWith(`${key}:`)) depth = column;
    return depth === undefined ? [] : index + 1;
  });
}

/** Whether the code may read a value: it names the value's key, or hands on a map or list that holds it. */
export function valuesReadBy(code: string): (path: Path) => boolean {
  const references = Array.from(code.matchAll(/(?:\.\w+)+|"([\w./-]+)"/g), ([reference, quoted]) =>
    quoted ? [...quoted.split("."), quoted] : reference.split("."),
  );
  const [named, handedOn] = [new Set(references.flat()), new Set(references.map((names) => names.at(-1)))];
  return (path) =>
    handedOn.has("Values") || named.has(keysOf(path)[0] ?? "") || path.some((step) => handedOn.has(String(step)));
}

const codeOf = oncePer((chart: Chart): ChartCode => {
  const byDefinition = new Map<string, Action[]>();
  const byTemplate = new Map(
    [...chart.templates()].map(([name, source]) => [name, actionsOf(name, source, byDefinition)]),
  );
  return { byTemplate, byDefinition };
});

function actionsOf(template: string, source: string, byDefinition: Map<string, Action[]>): Action[] {
  const actions: Action[] = [];
  // For each open block, its latest branch. An `else` is guarded by the branch before it.
  const open: Action[] = [];
  let definition: Action[] | undefined;
  let [line, done] = [1, 0];
  for (let start = source.indexOf("{{"); start !== -1; start = source.indexOf("{{", done)) {
    const isComment = /^-?\s*\/\*/.test(source.slice(start + 2, start + 10));
    const end = source.indexOf("}}", isComment ? Math.max(source.indexOf("*/", start), start) : start);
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
    const action: Action = { text, template, line: first, endLine: line, guard };
    if (/^(if|else|with|range|define|block)$/.test(keyword ?? "")) open.push(action);
    action.guardAfter = open.at(-1);
    const [, name] = /^(?:define|block)\s+"([^"]+)"/.exec(text) ?? [];
    if (name && open.length === 1) {
      definition = byDefinition.get(name) ?? [];
      byDefinition.set(name, definition);
    }
    if (open.length === 0) definition = undefined;
    definition?.push(action);
    actions.push(action);
  }
  return actions;
}

function newlinesIn(text: string): number {
  return text.split("\n").length - 1;
}
