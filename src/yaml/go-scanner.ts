import { YamlError } from "./error.ts";
import type { Lexeme } from "./lexemes.ts";

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|[0abt\tnvfre "'\\N_LP\r\n]|(.?))/gs;
const ANCHOR_NAME = /^[&*][\w-]+(?:$|[:?].)/;
const COLON_IN_WORD = /(?<=[^\s"'\]}:,[{]):(?=[,[\]{}])/g;
const LOCAL_TAG = /(?<=[:-] )!(?![\w-]+!|<)\S+/g;
const UNPRINTABLE = /[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** The text with each character replaced at which YAML 1.2 would cut it otherwise than go-yaml. No offset moves. */
export function asGoCutsIt(text: string): string {
  return text
    .replace(/\r(?!\n)/g, "\n")
    .replace(COLON_IN_WORD, "_")
    .replace(LOCAL_TAG, (tag) => tag.replace(/(?<!^!?)!|[,[\]]/g, "_"));
}

/** Refuses a lexeme that YAML 1.2 allows and go-yaml's scanner does not. */
export function checkLexeme(lexeme: Lexeme): YamlError | undefined {
  const { type, source, offset, inFlow } = lexeme;
  if (type === "double-quoted-scalar") return checkEscapes(lexeme);
  if ((type === "alias" || type === "anchor") && !ANCHOR_NAME.test(source)) {
    return new YamlError(`an unquoted value that starts with \`${source[0]}\` is read as a YAML ${type}`, offset);
  }
  if (type === "plain" && inFlow && source.indexOf("?") > 0) {
    return new YamlError("a value with `?` must be quoted inside brackets or braces", offset + source.indexOf("?"));
  }
  return undefined;
}

export function checkCharacters(text: string, start: number, end: number): YamlError | undefined {
  const offset = text.slice(start, end).search(UNPRINTABLE);
  return offset === -1 ? undefined : new YamlError("YAML does not allow control characters", start + offset);
}

function checkEscapes({ source, offset }: Lexeme): YamlError | undefined {
  for (const match of source.matchAll(ESCAPE)) {
    const [, short, long, unknown] = match;
    const code = Number.parseInt(short ?? long ?? "0", 16);
    if (unknown !== undefined || (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) {
      return new YamlError(
        "a backslash in double quotes starts an escape that YAML does not have",
        offset + match.index,
      );
    }
  }
  return undefined;
}

/** Follows the lexemes, and refuses a tab wherever go-yaml would look for a key. */
export class TabCheck {
  #keyMayStart = true;
  #afterPlain = false;

  next({ type, source, offset, inFlow, column }: Lexeme): YamlError | undefined {
    if (type === "signal") return undefined;
    if (type === "space") {
      const tab = source.indexOf("\t");
      // A plain scalar takes the blanks that follow it, and minds only a tab that stands for indentation.
      const refused = this.#keyMayStart && !inFlow && (!this.#afterPlain || column + tab === 0);
      if (tab !== -1 && refused) return new YamlError("YAML does not allow a tab as indentation", offset + tab);
    } else if (type === "newline") {
      this.#keyMayStart = true;
    } else {
      this.#keyMayStart = type === "seq-item-ind" || type === "explicit-key-ind" || type === "block-scalar";
      this.#afterPlain = type === "plain";
    }
    return undefined;
  }
}
