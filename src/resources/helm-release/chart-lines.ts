import type { SourceFiles } from "../../edits/source-files.ts";
import type { Chart } from "../../helm/chart.ts";
import { HELMIGNORE, spoilingLine } from "../../helm/helmignore.ts";
import type { RenderedObject, RenderFailure } from "../../helm/model.ts";
import { decidingCode, linesOfField, valuesNamedIn } from "../../helm/templates/code.ts";
import { unlessPastLimit } from "../../limits.ts";
import type { Path } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";

/** How many objects of one file are told apart by their lines. */
const MOST_OBJECTS = 500;

/** A chart that is a folder of the repository, whose lines a finding can point at. */
export interface OwnChart {
  readonly chart: Chart;
  readonly folder: string;
  readonly files: SourceFiles;
}

/** `fail` and `required` are there on purpose, so their line is the cause only where the change has edited it. */
export function lineOfRender(failure: RenderFailure, own: OwnChart, old: Chart | undefined): Span | undefined {
  const { template, line, kind, expression, message } = failure;
  if (!template) return fileNamedIn(message, own);
  const edited = firstEditedLine(template, own.chart, old);
  if (kind === "template" && !expression && !edited) return undefined;
  const rendered = Number(/\bline (\d+):/.exec(message)?.[1] ?? 1);
  return spanOf(own, template, line ?? edited ?? lineBehind(rendered, own.chart.templates().get(template) ?? ""));
}

export function lineOfField(template: string, path: Path, own: OwnChart, old: Chart | undefined): Span | undefined {
  const source = own.chart.templates().get(template) ?? "";
  const [candidates, edited] = [linesOfField(source, path), firstEditedLine(template, own.chart, old)];
  const line = (edited && candidates.find((each) => each >= edited)) || edited || candidates[0] || 1;
  // A directive that trims the line break after it joins the field to what stands above.
  const isJoined = source.split("\n")[line - 2]?.trimEnd().endsWith("-}}");
  return spanOf(own, template, isJoined ? line - 1 : line, line);
}

/** The line that writes an object's `apiVersion` or `kind`. In a file of several objects, it is the one beside its kind. */
export function lineOfType(object: RenderedObject, field: "apiVersion" | "kind", own: OwnChart): Span | undefined {
  const { template } = object;
  const file = own.files.workspace.realPath(`${own.folder}${template.slice(template.indexOf("/"))}`);
  const source = (file && linesOf(own.files, file)) || [];
  const writing = (key: "apiVersion" | "kind"): number[] => {
    const lines = linesOfField(source.join("\n"), [key]);
    const spelt = lines.filter((line) => source[line - 1]?.split(/[\s"',]+/).includes(object[key]));
    const computed = lines.filter((line) => source[line - 1]?.includes("{{"));
    return [spelt, computed, lines].find(({ length }) => length > 0) ?? [];
  };
  const others = writing(field === "kind" ? "apiVersion" : "kind");
  const gap = (line: number): number =>
    others.reduce((least, other) => Math.min(least, Math.abs(other - line)), line + source.length);
  const [line = 1] = writing(field)
    .slice(0, MOST_OBJECTS)
    .sort((a, b) => gap(a) - gap(b));
  return spanOf(own, template, line);
}

/** The first value that the code asks for where it stops, below a subchart's key if the template is a subchart's. */
export function valueAskedFor({ template = "", line }: RenderFailure, chart: Chart): Path {
  const [reference = []] = valuesNamedIn(line ? decidingCode(chart, template, [line]) : "");
  const scope = Array.from(template.matchAll(/\/charts\/([^/]+)/g), ([, subchart = ""]) => subchart);
  return [...scope, ...reference];
}

function firstEditedLine(template: string, chart: Chart, old: Chart | undefined): number | undefined {
  const [is = "", was = ""] = [chart, old].map((each) => each?.templates().get(template));
  if (!old || is === was) return undefined;
  const before = was.split("\n");
  return is.split("\n").findIndex((line, index) => line !== before[index]) + 1 || undefined;
}

/** Helm counts the lines that it rendered, and a line with only a directive mostly leaves none. */
function lineBehind(rendered: number, source: string): number {
  const directive = /^\s*\{\{-\s*(if|else|end|with|range|define|\$|\/\*)/;
  const printing = source.split("\n").flatMap((line, index) => (directive.test(line) || !line ? [] : index + 1));
  return printing[rendered - 1] ?? printing.at(-1) ?? 1;
}

/** What helm says of a .helmignore with a rule that it refuses, or that leaves out what the chart needs. */
const SPOILT_BY_RULES = /^(double-star |syntax error in pattern|Chart\.yaml file is missing)|but missing in charts\//;

export function fileNamedIn(message: string, { folder, files }: Omit<OwnChart, "chart">): Span | undefined {
  if (SPOILT_BY_RULES.test(message)) {
    const path = `${folder}/${HELMIGNORE}`;
    const line = spoilingLine(files.workspace.read(path));
    return line ? linesIn(files, path, line, line) : undefined;
  }
  const name = /^cannot load values\.yaml/.test(message) ? "values.yaml" : "Chart.yaml";
  const line = Number(/\bline (\d+):/.exec(message)?.[1] ?? 1);
  return /^(cannot load|validation:) /.test(message) ? linesIn(files, `${folder}/${name}`, line, line) : undefined;
}

function spanOf({ folder, files }: OwnChart, template: string, first: number, last = first): Span | undefined {
  return linesIn(files, `${folder}${template.slice(template.indexOf("/"))}`, first, last);
}

/** Helm takes a template that is not UTF-8. Its failure stays, and points at the release. */
function linesOf(files: SourceFiles, file: string): string[] | undefined {
  return unlessPastLimit(() => files.text(file).split("\n"));
}

function linesIn(files: SourceFiles, path: string, first: number, last: number): Span | undefined {
  const file = files.workspace.realPath(path);
  if (!file || isRemote(file)) return undefined;
  const lines = linesOf(files, file);
  if (!lines) return undefined;
  const offsetOf = (line: number): number => lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
  const start = offsetOf(Math.min(first, lines.length) - 1);
  return { file, start, end: Math.max(offsetOf(last) - 1, start) };
}
