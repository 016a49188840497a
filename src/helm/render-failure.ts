import type { RenderFailure } from "./model.ts";

const MESSAGE_LENGTH = 1000;

const EXECUTING = /template: ([^\s:]+):(\d+)(?::\d+)?: executing "[^"\n]*" at <([^\n]*?)>: /g;
const STOPPED = /^(execution|parse) error at \(([^\s:]+):(\d+)/;
const UNREADABLE = /^YAML parse error on ([^\s:]+):/;
const VALUES = /^(?:type mismatch on |failed to parse -|failed parsing --set)|: type mismatch on /;

/** Sorts helm's complaint, and finds the place that it names. */
export function renderFailureOf(stderr: string): RenderFailure {
  const text = stderr
    .slice(Math.max(stderr.search(/^Error: /m), 0))
    .replace(/^Error: /, "")
    .replace(/\s*Use --debug flag to render out invalid YAML\s*$/, "")
    .trim();
  const message = shorten(text);

  const [, stage, template, line] = STOPPED.exec(text) ?? [];
  if (stage) return { kind: stage === "parse" ? "chart" : "template", message, template, line: Number(line) };
  const [, unreadable] = UNREADABLE.exec(text) ?? [];
  if (unreadable) return { kind: "yaml", message, template: unreadable };
  if (!text.startsWith("template: ")) return { kind: VALUES.test(text) ? "values" : "chart", message };

  // The text that `tpl` renders has a name that is no file's.
  const [, file, fileLine, expression] =
    [...text.matchAll(EXECUTING)].findLast(([, name]) => name?.includes("/")) ?? [];
  return { kind: "template", message, ...(file && { template: file, line: Number(fileLine), expression }) };
}

/** A chart that Helm cannot load, or that runs into a limit, is not worth a second render. */
export function dependsOnValues({ kind }: RenderFailure): boolean {
  return kind === "template" || kind === "yaml" || kind === "values";
}

/** The cause is at the end, after the chain of includes. */
function shorten(text: string): string {
  if (text.length <= MESSAGE_LENGTH) return text;
  return `${text.slice(0, MESSAGE_LENGTH / 2)} … ${text.slice(-MESSAGE_LENGTH / 2)}`;
}
