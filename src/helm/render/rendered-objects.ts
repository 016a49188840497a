import { once } from "../../memo.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { JsonObject } from "../../value/value.ts";
import { loadYamlDocuments } from "../../yaml/json.ts";
import type { RenderedObject } from "../model.ts";

const SOURCE = "---\n# Source: ";

/** Below this length, parsing the head apart saves nothing: most bodies are asked for anyway. */
const LARGE_TEXT = 8 * 1024;

/** The objects in what `helm template` prints. Most are as in an `earlier` render of the chart, and are not parsed again. */
export function renderedObjectsOf(output: Buffer, earlier: readonly RenderedObject[] = []): RenderedObject[] {
  const known = new Map(earlier.flatMap((each) => (each.text.length > LARGE_TEXT ? [] : [[each.text, each.body]])));
  return partsOf(output).flatMap((part) => {
    const lineEnd = part.indexOf("\n");
    const end = part.trimEnd().length;
    // Nearly every part ends in a line break, and then nothing is copied.
    const text = part[end] === "\n" ? part.slice(lineEnd + 1, end + 1) : `${part.slice(lineEnd + 1, end)}\n`;
    const isFilled = lineEnd !== -1 && /^[ \t]*[^#\s]/m.test(text);
    return isFilled ? objectsOf(part.slice(0, lineEnd), text, known.get(text)) : [];
  });
}

/** A parsed object takes about ten times its text. Of a large one, mostly the head alone is parsed. */
export function bytesHeldBy(text: string): number {
  return text.length + 9 * Math.min(text.length, LARGE_TEXT);
}

/** Each is decoded by itself, since one character beyond Latin-1 doubles the size of a whole string. */
function partsOf(output: Buffer): string[] {
  const starts = output.toString("latin1", 0, SOURCE.length) === SOURCE ? [0] : [];
  for (let at = output.indexOf(`\n${SOURCE}`); at !== -1; at = output.indexOf(`\n${SOURCE}`, at + 1))
    starts.push(at + 1);
  return starts.map((start, index) => output.toString("utf8", start + SOURCE.length, starts[index + 1]));
}

function objectsOf(template: string, text: string, known: JsonObject | undefined): RenderedObject[] {
  const body = once(() => known ?? parse(text));
  const head = (text.length > LARGE_TEXT && headOf(text)) || body();
  const object = renderedObject(template, text, head, body);
  const items = object.kind.endsWith("List") ? body().items : undefined;
  if (!Array.isArray(items)) return Object.keys(head).length > 0 ? [object] : [];
  // Helm installs the items of a list, each as an object of its own.
  return items
    .filter(isJsonObject)
    .map((item) => renderedObject(template, `${JSON.stringify(item)}\n`, item, () => item));
}

function renderedObject(template: string, text: string, head: JsonObject, body: () => JsonObject): RenderedObject {
  const field = (...path: string[]) => {
    const found = jsonAt(head, path);
    return found === null || found === undefined || typeof found === "object" ? "" : String(found);
  };
  const hooks =
    field("metadata", "annotations", "helm.sh/hook")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return {
    template,
    text,
    apiVersion: field("apiVersion"),
    kind: field("kind"),
    name: field("metadata", "name"),
    namespace: field("metadata", "namespace") || undefined,
    hooks,
    get body() {
      return body();
    },
  };
}

/** Only the top-level sections that say what the object is. Undefined if the text is not laid out that plainly. */
function headOf(text: string): JsonObject | undefined {
  const sections = text.split(/\n(?=[^\s#])/).filter((section) => /^(?:apiVersion|kind|metadata):/.test(section));
  try {
    return sections.length === 3 ? parse(sections.join("\n")) : undefined;
  } catch {
    return undefined;
  }
}

function parse(text: string): JsonObject {
  return loadYamlDocuments(text).find(isJsonObject) ?? {};
}
