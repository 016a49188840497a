import { posix } from "node:path";
import { oncePer } from "../../memo.ts";
import { keysOf } from "../../value/path.ts";
import type { Path } from "../../value/value.ts";
import type { Chart } from "../chart.ts";
import type { RenderFailure } from "../model.ts";
import { type Action, actionsByTemplate, namesCalledIn } from "./actions.ts";

/** Past this, the whole template is as good an answer, and cheaper. */
const MOST_LINES = 500;
const MOST_STOPS = 20;

interface Place {
  readonly file: string;
  readonly lines: readonly number[];
}

interface ChartCode {
  readonly byTemplate: ReadonlyMap<string, readonly Action[]>;
  /** By what they make: `define NAME`, `call NAME`, `NAME-OR-FILE $variable`, or `.key` for a key that they set. */
  readonly makers: ReadonlyMap<string, readonly Action[]>;
}

/**
 * The template code that decides what happens at some lines, or in a whole template: their own actions, the conditions
 * around them, and every variable and named template that those use. It errs on the side of too much.
 */
export function decidingCode(chart: Chart, template: string, lines?: readonly number[]): string {
  return Array.from(decidingActions(chart, template, lines), ({ text }) => text).join("\n");
}

/** The code that decides where a chart stops. Helm names the outermost `include` for a `fail`, and its words say more. */
export function codeOfStop(chart: Chart, { template = "", line, message, expression }: RenderFailure): string {
  const lines = line ? [line] : undefined;
  const says = ({ text }: Action): boolean =>
    /\b(fail|required)\b/.test(text) &&
    (text.match(/"[^"]*"/g) ?? []).some((words) =>
      words.split(/["\\]|%\w/).some((part) => part.length >= 12 && message.includes(part)),
    );
  const stops = expression || !line ? [] : [...decidingActions(chart, template, lines)].filter(says);
  if (stops.length === 0 || stops.length > MOST_STOPS) return decidingCode(chart, template, lines);
  return stops.map((stop) => decidingCode(chart, stop.template, [stop.line])).join("\n");
}

/**
 * The code that decides a field of an object: that of its nearest key, which a named template may write. If the value
 * behind the field is known, and some lines below one of its keys name it, only those count.
 */
export function codeOfField(chart: Chart, template: string, path: Path, value?: Path): string {
  const reached = new Set([template, ...Array.from(decidingActions(chart, template), (action) => action.template)]);
  const placesOf = (file: string, key: string): Place[] => {
    const lines = linesOfKey(chart.templates().get(file) ?? "", key);
    return lines.length === 0 ? [] : [{ file, lines }];
  };
  const byKey = keysOf(path)
    .reverse()
    .map((key) => [...reached].flatMap((file) => placesOf(file, key)));
  const naming = value ? byKey.map((places) => places.flatMap((place) => partNaming(value, place, chart))) : [];
  const nearest = [...naming, ...byKey].find(({ length }) => length > 0);
  if (!nearest) return decidingCode(chart, template);
  // The conditions around `kind` decide whether there is an object at all.
  return [...nearest, ...placesOf(template, "kind")]
    .map(({ file, lines }) => decidingCode(chart, file, lines.length > MOST_LINES ? undefined : lines))
    .join("\n");
}

/** The lines whose own action, or a condition around it, names the value or a map or list that holds it. */
function partNaming(value: Path, { file, lines }: Place, chart: Chart): Place[] {
  // A subchart's templates name a value without the keys above the subchart.
  const keys = `.${keysOf(value).join(".")}.`;
  const names = ({ text }: Action): boolean =>
    valuesNamedIn(text).some((reference) => keys.includes(`.${reference.join(".")}.`));
  const naming = new Set<Action>();
  // A guard comes before what it guards.
  for (const action of codeOf(chart).byTemplate.get(file) ?? []) {
    if (names(action) || (action.guard && naming.has(action.guard))) naming.add(action);
  }
  const within = new Set(lines);
  const kept = [...naming].flatMap(({ line }) => (within.has(line) ? line : []));
  return kept.length === 0 ? [] : [{ file, lines: kept }];
}

function decidingActions(chart: Chart, template: string, lines?: readonly number[]): Set<Action> {
  const { byTemplate, makers } = codeOf(chart);
  const own = byTemplate.get(template) ?? [];
  const atLine = (line: number): Action[] => {
    const before = own.findLast(({ endLine }) => endLine < line)?.guardAfter;
    return [...own.filter((action) => action.line <= line && line <= action.endLine), ...(before ? [before] : [])];
  };
  const found = new Set(lines ? lines.flatMap(atLine) : own);
  const followed = new Set<string>();
  const follow = (name: string): void => {
    if (!followed.has(name)) for (const action of makers.get(name) ?? []) found.add(action);
    followed.add(name);
  };
  // A set's iterator also visits what is added meanwhile. What a named template is given counts, and not the rest of it.
  for (const { definition } of lines ? found : []) {
    if (!definition) continue;
    followed.add(`define ${definition}`);
    follow(`call ${definition}`);
  }
  for (const { text, guard, template: file, definition } of found) {
    if (guard) found.add(guard);
    for (const [variable] of text.matchAll(/\$[A-Za-z]\w*/g)) follow(`${definition ?? file} ${variable}`);
    for (const [key] of text.matchAll(/\.\w+/g)) follow(key);
    const called = namesCalledIn(text).map((name) => `define ${name}`);
    const isComputed = /\binclude\s+[^"\s]/.test(text) && !called.some((name) => makers.has(name));
    for (const name of isComputed ? ["define"] : called) follow(name);
  }
  return found;
}

/** The keys of each reference such as `.Values.image.tag`, in the order written. */
export function valuesNamedIn(code: string): string[][] {
  return Array.from(code.matchAll(/\.Values((?:\.\w+)+)/g), ([, keys = ""]) => keys.split(".").slice(1));
}

export function looksUp(code: string): boolean {
  return /(?<![\w.$"])lookup\s/.test(code);
}

/** The lines that write a field: those of its key, or else of the nearest key above it. */
export function linesOfField(source: string, path: Path): number[] {
  return (
    keysOf(path)
      .reverse()
      .map((key) => linesOfKey(source, key))
      .find(({ length }) => length > 0) ?? []
  );
}

/** Each line that opens with the key, and what is indented below it unless it has its value behind it. */
function linesOfKey(source: string, key: string): number[] {
  let depth: number | undefined;
  return source.split("\n").flatMap((line, index) => {
    const column = line.search(/[^\s-]/);
    if (depth !== undefined && column <= depth && !/^\s*(\{\{|#|$)/.test(line)) depth = undefined;
    const text = line.slice(column).replaceAll('"', "");
    if (depth !== undefined || !text.startsWith(`${key}:`)) return depth === undefined ? [] : index + 1;
    if (/^\s*([|>].*|\{\{-?\s*(if|with|range)\b.*)?$/s.test(text.slice(key.length + 1))) depth = column;
    return index + 1;
  });
}

/** Whether the code may read a value: it names the value's key, or hands on a map or list that holds it. */
export function valuesReadBy(code: string): (path: Path) => boolean {
  const references = Array.from(code.matchAll(/(?:\.\w+)+|"([\w./-]+)"/g), ([reference, quoted]) =>
    quoted ? [...quoted.split("."), quoted] : reference.split("."),
  );
  const [named, handedOn] = [new Set(references.flat()), new Set(references.map((names) => names.at(-1)))];
  return (path) =>
    handedOn.has("Values") || named.has(keysOf(path).at(-1) ?? "") || path.some((step) => handedOn.has(String(step)));
}

const codeOf = oncePer((chart: Chart): ChartCode => {
  const byTemplate = actionsByTemplate(chart);
  const makers = new Map<string, Action[]>();
  for (const action of [...byTemplate.values()].flat()) {
    for (const name of madeBy(action)) {
      const others = makers.get(name) ?? [];
      others.push(action);
      makers.set(name, others);
    }
  }
  return { byTemplate, makers };
});

function madeBy({ text, template, definition }: Action): string[] {
  const [, assigned = ""] = /^(?:(?:else )?(?:if|with|range)\s+)?([$\w,\s]{1,200}):?=/.exec(text) ?? [];
  const changed = [...text.matchAll(/\b(?:set|(?:mustM|m)erge\w*)\s+([$.][\w.]*)(?:\s+"(\w+)")?/g)];
  const variables = [assigned, ...changed.map(([, map]) => map)].join(" ").match(/\$[A-Za-z]\w*/g) ?? [];
  return [
    // A whole file can be included too, by its path. A name that is computed may be any.
    ...(definition ? [`define ${definition}`, "define"] : [`define ${posix.basename(template)}`]),
    ...namesCalledIn(text).map((name) => `call ${name}`),
    ...variables.map((variable) => `${definition ?? template} ${variable}`),
    ...changed.map(([, map = "", key]) => `.${key ?? map.split(".").at(-1)}`),
  ];
}

export const ASKS_FOR_REVISION = /\.Release\.(IsInstall|IsUpgrade|Revision)\b/;

/**
 * Whether a render as an upgrade tells more than one as an install, which the base can share. A chart that looks things
 * up mostly stops an upgrade in which it finds nothing, as it would here.
 */
export const tellsUpgrades = oncePer((chart: Chart): boolean => {
  const templates = [...chart.templates().values()];
  return templates.some((text) => ASKS_FOR_REVISION.test(text)) && !templates.some(looksUp);
});
