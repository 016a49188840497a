import { firstLineOf } from "../../errors.ts";
import { SourceError } from "../error.ts";
import { itemsAt, loadYaml, textAt, valueAt } from "../untyped.ts";

export interface IndexEntry {
  readonly version: string;
  /** Empty if the entry has none. Helm chooses such an entry like any other, and then fails. */
  readonly url: string;
}

const HEADING = /^(?:\xef\xbb\xbf)?entries: *\r?\n( +)[\w"']/m;

/** One chart's versions in a repository's index.yaml. */
export async function indexEntries(index: Buffer, chart: string): Promise<IndexEntry[]> {
  return (await versionsOf(index, chart))
    .map((item) => ({ version: textAt(item, "version"), url: textAt(item, "urls", "0") }))
    .filter(({ version }) => version !== "");
}

/** The name of every chart in the index. */
export async function chartNames(index: Buffer): Promise<string[]> {
  const text = index.toString("latin1");
  const heading = HEADING.exec(text);
  if (!heading) return Object.keys((await wholeEntries(index)) ?? {});
  const rest = text.slice(text.indexOf("\n", heading.index));
  const entries = rest.slice(0, /\n[^\s#]/.exec(rest)?.index);
  const key = new RegExp(`\\n${heading[1]}["']?([^\\s"':#-][^\\s"':]*)["']? *:`, "g");
  return [...entries.matchAll(key)].map(([, name = ""]) => Buffer.from(name, "latin1").toString());
}

async function versionsOf(index: Buffer, chart: string): Promise<unknown[]> {
  const section = sectionOf(index, chart);
  if (section?.length === 0) return [];
  // A section cannot be read alone if it refers to an anchor in another.
  const own = section && (await loadYaml(section).catch(() => undefined));
  return itemsAt(own || (await wholeEntries(index)), chart);
}

async function wholeEntries(index: Buffer): Promise<unknown> {
  const whole = await loadYaml(index).catch((error) => {
    throw new SourceError(`the repository's index.yaml is not valid YAML: ${firstLineOf(error)}`);
  });
  const entries = valueAt(whole, "entries");
  if (!(entries instanceof Object)) throw new SourceError("the repository's index.yaml lists no charts");
  return entries;
}

/**
 * An index can be tens of megabytes, so this finds the chart's lines by their indentation.
 * Empty if the chart is absent; undefined if the index is not in block style.
 */
function sectionOf(index: Buffer, chart: string): Buffer | undefined {
  const text = index.toString("latin1");
  const heading = HEADING.exec(text);
  if (!heading) return undefined;
  const indent = heading[1] ?? "";
  const name = Buffer.from(chart).toString("latin1");
  const start = [name, `"${name}"`, `'${name}'`]
    .map((key) => text.indexOf(`\n${indent}${key}:`, heading.index))
    .find((at) => at !== -1);
  if (start === undefined) return Buffer.alloc(0);
  const nextKey = new RegExp(`\\n {0,${indent.length}}(?!-\\s)[^\\s#]`, "g");
  nextKey.lastIndex = start + 1;
  return index.subarray(start + 1, nextKey.exec(text)?.index);
}
