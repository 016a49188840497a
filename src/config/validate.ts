import { Ajv } from "ajv";
import { type Alias, type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import schema from "../../schema/helmproof.schema.json" with { type: "json" };
import { messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Path } from "../value/value.ts";
import type { Config } from "./config.ts";
import { describeMistake } from "./mistake.ts";

type Settings =
  | { readonly ok: true; readonly config: Config }
  | { readonly ok: false; readonly mistakes: readonly { readonly line: number; readonly message: string }[] };

const MOST_MISTAKES = 20;

const validate = new Ajv({ allErrors: true, verbose: true, useDefaults: true, validateSchema: false }).compile<Config>(
  schema,
);

export function validatedConfig(text: string): Settings {
  if (Buffer.byteLength(text) > LIMITS.configBytes) {
    return refuse(`The file is larger than the limit of ${LIMITS.configBytes / 1024} KiB.`);
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // A lone CR ends a line in YAML, and the parser would take it for a part of a comment.
  const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
  });
  const [syntaxError] = document.errors;
  if (syntaxError) return refuse(`This is not valid YAML: ${syntaxError.message}.`, lineAt(syntaxError.pos[0]));

  const glob = strayAlias(document);
  if (glob)
    return refuse(`YAML reads \`*${glob.source}\` as an alias: put it in quotes.`, lineAt(glob.range?.[0] ?? 0));

  let data: unknown;
  try {
    data = document.toJS({ reviver: withoutEmptyOptions }) ?? {};
  } catch (error) {
    return refuse(`This is not valid YAML: ${messageOf(error)}.`);
  }
  if (validate(data)) return { ok: true, config: data };
  const mistakes = (validate.errors ?? [])
    .flatMap((error) => describeMistake(error) ?? [])
    .map(({ path, message }) => ({ line: lineAt(offsetOf(document, path)), message }));
  const rest = mistakes.sort((a, b) => a.line - b.line).splice(MOST_MISTAKES);
  if (rest[0]) mistakes.push({ line: rest[0].line, message: `Mistakes from here on are not listed: ${rest.length}.` });
  return { ok: false, mistakes };
}

function refuse(message: string, line = 1): Settings {
  return { ok: false, mistakes: [{ line, message }] };
}

/** An unquoted glob that starts with `*`. */
function strayAlias(document: Document): Alias | undefined {
  let found: Alias | undefined;
  visit(document, {
    Alias(_, alias) {
      if (/[*./]/.test(alias.source)) found ??= alias;
    },
  });
  return found;
}

/** An option whose items are all commented out reads as null, and means the default. */
function withoutEmptyOptions(_key: unknown, value: unknown): unknown {
  return value ?? undefined;
}

/** Where the key or list item at the path starts; or its nearest parent, if an alias stands in between. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parentPath = path.slice(0, -1);
  const parent = document.getIn(parentPath, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, parentPath);
}
