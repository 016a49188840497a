import { CST } from "yaml";

const DOCUMENT_MARK = String.raw`(?<=\n)(?:---|\.\.\.)(?![^ \t\r\n])`;
const END_OF_PLAIN = String.raw`[,?[\]{}]|:(?![^ \t\r\n])|(?<=[ \t\n])#|${DOCUMENT_MARK}|$`;
const PLAIN = String.raw`[^\r\n].*?(?<![ \t\r\n])(?=[ \t\r\n]*(?:${END_OF_PLAIN}))`;
const BLANK = new RegExp(String.raw`[ \t]+|\r?\n(?!${DOCUMENT_MARK})|#[^\r\n]*`);
const INDICATOR = /[,?:[\]{}]|-(?![^ \t\r\n])/;
const PROPERTY = /[&*][\w-]+(?=[ \t\r\n,?:\]}])|[&*!][^ \t\r\n]*/;
const QUOTED = /'[^']*(?:''[^']*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?/;
const TOKEN = new RegExp(
  `${[BLANK, INDICATOR, PROPERTY, QUOTED].map(({ source }) => source).join("|")}|(${PLAIN})`,
  "ys",
);

/**
 * The lexemes from just after an opening bracket up to its closing one, in the form of the `yaml` package's lexer. Unlike
 * YAML 1.2, go-yaml ignores indentation here, takes any `?` or `:` that starts a word for an indicator, ends a tag only
 * at a blank, and leaves a colon in its word unless a blank follows.
 */
export function* insideOfFlow(text: string, start: number): Generator<string> {
  let lacksNode = false;
  for (let [offset, depth] = [start, 1]; ; ) {
    TOKEN.lastIndex = offset;
    const [source, plain] = TOKEN.exec(text) ?? [];
    if (source === "[" || source === "{") depth += 1;
    if (source === "]" || source === "}") depth -= 1;
    if (source === undefined || depth === 0) return;
    // The library loses its way at a comma after a tag or an anchor, unless it is given the empty node between them.
    if (source === "," && lacksNode) yield* [CST.SCALAR, ""];
    if (!/^[ \t\r\n#]/.test(source)) lacksNode = /^[&!]/.test(source);
    if (plain) yield CST.SCALAR;
    yield source;
    offset += source.length;
  }
}
