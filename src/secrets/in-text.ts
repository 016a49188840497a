import { isMarker } from "../value/unknown.ts";
import { couldBeSecret, SECRET_WORD, type Secrecy, secrecyBelow, secrecyOfName } from "./names.ts";
import { merged, type Range } from "./ranges.ts";

/** Each has its secret in the last group that took part. */
const KNOWN_BY_SHAPE = [
  // Logins, and a token in the place of a user's name.
  /:\/\/[^\s/:"]{0,100}:([^\s"`]{0,300}[^\s"`/])@(?!sha\d+:)(?=[\w[$({])/dg,
  /(?<![\w.-])[\w.-]{1,100}:([^\s"`]{1,300})@(?:tcp|unix)\(/dg,
  /(?<=\s)(?:-u|--user)[ =]["']?[\w.@-]{1,100}:([^\s"']{1,300})/dg,
  /:\/\/(?=[a-z.-]*[A-Z\d])([^\s/:@"]{16,300})(?::[^\s/@"]{0,100})?@/dg,
  /\b(?:Bearer|Basic) ((?=[a-zA-Z]*[\d+/=_~])[\w.+/=~-]{12,})/dg,
  /\b((?:gh[oprsu]_|github_pat_|glpat-|xox[abeprs]-)[\w.-]+)/dg,
  /[?&]sig(?:nature)?=([\w%+/=-]{8,})/dgi,
  /hooks\.slack\.com\/services\/([\w/]+)/dg,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\s*((?:[\w+/=\s:,\\]|-(?!-))+)/dg,
];

/** `name=text`, `name: "text"`, `--name text`, `<name>text</name>`, a line of two words, and the same in braces. */
const ASSIGNMENTS = [
  /(?<![\w.-])([\w.-]{1,100})["']?[ \t]{0,40}[=:][ \t]{0,40}(?:"((?:[^"\\\n]|\\.){1,4000})"|'([^'\n]{1,4000})')/dg,
  /(?<![\w.-])([\w.-]{1,100})=([^\s&;"'=][^\s&;"']{0,4000})/dg,
  /(?<![\w.-])--([\w-]{1,100}) ([^\s"'-][^\s"']{0,4000})/dg,
  /[{,][ \t]{0,40}["']?([\w.-]{1,100})["']?:[ \t]{0,40}([^\s"'{[,}][^\n,}]{0,4000})/dg,
  /<([\w.-]{1,100})>([^<\n]{1,4000})<\//dg,
  /^[ \t]{0,100}(\w{1,100})[ \t]{1,40}([^\s=:{][^\s;]{0,4000});?$/dgm,
  /\bname"?: ?["']?([\w.-]{1,100})["']?, ?"?value"?: ?["']?([^\n"',}]{1,4000})/dg,
];

const LINE = /^([ \t]*(?:-[ \t]+)*)(?:(?:export )?["']?([\w./-]+)["']?[ \t]*(?::(?!\S)|=)[ \t]*)?(.*\S)?/dgm;
/** What Terraform, Helm, a shell or Kubernetes will put a value in the place of. */
const PLACEHOLDER = /^["']?(\$\{.*\}|%\{.*\}|\{\{.*\}\}|\$\(.*\)|\$[A-Z_]+|<.*>)["']?$/s;

/** The secrets that their shape gives away, such as a login in a URL. */
export function secretsByShape(text: string): Range[] {
  return KNOWN_BY_SHAPE.flatMap((pattern) => [...text.matchAll(pattern)].flatMap((match) => secretIn(match, text)));
}

/** The secrets in a text of any format, such as a URL, a command, YAML or an INI file. It need not be valid. */
export function secretsInText(text: string, secrecy: Secrecy = "none"): Range[] {
  const byShape = /[:_ /-]/.test(text) ? secretsByShape(text) : [];
  if (secrecy === "none" && !SECRET_WORD.test(text)) return merged(byShape);
  const assigned = ASSIGNMENTS.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap((match) =>
      secrecyOfName(match[1] ?? "") === "none" ? [] : secretIn(match, text),
    ),
  );
  let offset = 0;
  const byDocument = text.split(/^(?=---)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    return secretsByIndent(document, secrecy).map((range) => ({ start: start + range.start, end: start + range.end }));
  });
  return merged([...byShape, ...assigned, ...byDocument]);
}

function secretsByIndent(text: string, outermost: Secrecy): Range[] {
  const kind = /^[ \t-]{0,100}["']?kind["']? ?: *["']?Secret\b/m.test(text) ? "Secret" : undefined;
  const open: { indent: number; secrecy: Secrecy; startsBlock: boolean; name?: string }[] = [];
  const found: Range[] = [];
  for (const match of text.matchAll(LINE)) {
    const [, lead = "", key, rest = ""] = match;
    if (key === undefined && rest === "") continue;
    const indent = lead.length;
    const name = lead.includes("-") ? undefined : open.findLast((line) => line.indent === indent)?.name;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const { secrecy: outer = outermost, startsBlock: isInBlock } = open.at(-1) ?? {};
    if (isInBlock && outer !== "none") {
      found.push({ start: match.index + indent, end: match.index + match[0].length });
      continue;
    }
    const secrecy = key === undefined ? outer : secrecyBelow(outer, key, (other) => ({ kind, name })[String(other)]);
    const startsBlock = /^[|>][\d+-]{0,2}$/.test(rest);
    open.push({
      indent,
      secrecy,
      startsBlock,
      name: key === "name" ? rest.replace(/["']/g, "") : name,
    });
    const isLayout = /^[[\]{},]*$/.test(rest) || rest.startsWith("#");
    if (secrecy !== "none" && !startsBlock && !isLayout) found.push(...secretIn(match, text));
  }
  return found;
}

function secretIn({ indices }: RegExpExecArray, text: string): Range[] {
  const [start = 0, end = 0] = indices?.findLast((group) => group !== undefined) ?? [];
  const whole = text.slice(start, end);
  const quotes = Number(/^(["']).*\1$/s.test(whole));
  const bare = whole.slice(quotes, whole.length - quotes);
  const isSecret = couldBeSecret(bare.replace(/ #.*/, "")) && !isMarker(bare) && !PLACEHOLDER.test(bare);
  return isSecret ? [{ start: start + quotes, end: end - quotes }] : [];
}
