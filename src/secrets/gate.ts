import { createHash } from "node:crypto";
import { once } from "../memo.ts";
import { code, type Phrase } from "../report/phrase.ts";
import { secretsByShape } from "./in-text.ts";
import { markersInWords, SENSITIVE } from "./markers.ts";
import { couldBeSecret, secrecyOfName } from "./names.ts";
import { type Range, replaced } from "./ranges.ts";

const WORD = /[\p{L}\p{N}]+/gu;
const PLAIN_WORD = /^\p{Lu}?\p{Ll}+$/u;
/** Such as the start of a URL, in a template that leads to a secret. */
const LOWER_CASE_WORDS = /^[\p{Ll}\s./:_-]+$/u;
/** What stands between the secrets in a text that is sensitive as a whole. */
const PUNCTUATION = /^[^\p{L}\p{N}]{1,3}$/u;
/** Findings quote these as code, whatever was written. */
const OWN_WORDS = new Set("terraform apply values type string yamlencode jsonencode tostring replace".split(" "));
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const ENCODED = [
  ["base64", /[\w+/-]{8,}={0,2}/g, 4],
  ["hex", /[\da-f]{8,}/gi, 2],
] as const;
/** A registry login is base64 in JSON in base64. */
const MOST_DECODINGS = 2;

/** How many letters and digits in a row make a piece of a secret. A long secret shares short runs with any text. */
const PIECE = { ofShort: 4, ofLong: 6 };
const LONGEST_SHORT = 32;
/** A secret with more places than this is looked for at some of them, which still finds any longer piece. */
const MOST_PIECES = 65_536;

export interface Knowledge {
  /** Those that the text may have been made from. */
  readonly secrets?: Iterable<string>;
  /** Others in the same files. They are looked for only whole, since a piece of one would match by chance alone. */
  readonly nearby?: readonly string[];
  /** Knows the lower-case words that show anyway, such as keys. To hide one would only point at the secret. */
  readonly isPublic?: (word: string) => boolean;
}

/** Hides secrets in text, and keeps the rest. It knows each whole, in pieces, in any case, and encoded. */
export class Gate {
  readonly #wholes: () => readonly string[];
  readonly #telling: () => readonly string[];
  readonly #isPublic: (word: string) => boolean;

  constructor({ secrets = [], nearby = [], isPublic = () => false }: Knowledge = {}) {
    const known = [...secrets]
      .map((secret) => secret.trim())
      .filter((text) => couldBeSecret(text) && !PUNCTUATION.test(text));
    this.#wholes = once(() => [...new Set(known.flatMap(formsOf))]);
    this.#isPublic = (word) => OWN_WORDS.has(word) || isPublic(word);
    this.#telling = once(() =>
      [...new Set([...known, ...nearby.filter((text) => !LOWER_CASE_WORDS.test(text))])].filter(isTelling),
    );
  }

  /** For what a user, a chart or another program wrote. */
  quote(text: string): string {
    return this.#hide(markersInWords(text), () => false);
  }

  /** For a sentence of ours. Outside backticks, a plain word is hidden only if it is a whole secret. */
  sentence(original: string): string {
    const text = markersInWords(original);
    const [first, last] = [text.indexOf("`"), text.lastIndexOf("`")];
    const isOwn = ({ start, end }: Range): boolean =>
      (start < first || start > last) && /^(\p{Lu}?\p{Ll}*|\d{1,3})$/u.test(text.slice(start, end));
    return this.#hide(text, isOwn);
  }

  phrase(phrase: Phrase): Phrase {
    return phrase.map((part) => (typeof part === "string" ? this.sentence(part) : code(this.quote(part.code))));
  }

  /** Whether a source text holds a copy of a secret. */
  isIn(source: string): boolean {
    return this.#copiesIn(source).length > 0;
  }

  /** For a text that must stay exactly as it is, unless it holds one. */
  withoutCopies(text: string): string {
    return replaced(text, this.#copiesIn(text), () => SENSITIVE);
  }

  #hide(text: string, isOwn: (range: Range) => boolean): string {
    const made =
      this.#wholes().length === 0
        ? []
        : [
            ...this.#wholesIn(text).filter((range) => range.end - range.start >= PIECE.ofShort || !isOwn(range)),
            ...this.#piecesIn(text, (word) => isOwn(word) || this.#isPublic(word.text)),
            ...this.#encodedIn(text, MOST_DECODINGS),
          ];
    return replaced(text, [...secretsByShape(text), ...this.#copiesIn(text), ...made], () => SENSITIVE);
  }

  #copiesIn(text: string): Range[] {
    return this.#telling().flatMap((secret) => {
      const places = placesOf(secret, text);
      const words = places.length > 0 ? wordsOf(secret) : [];
      return words.length > 0 && words.every(this.#isPublic) ? [] : places;
    });
  }

  /** Where one stands by itself, and not inside a name or a path. */
  #wholesIn(text: string): Range[] {
    const isJoined = (at: number, step: number): boolean =>
      /[\p{L}\p{N}_]/u.test(text[at] ?? "") || (/[./[\]-]/.test(text[at] ?? "") && /\w/.test(text[at + step] ?? ""));
    return this.#wholes()
      .flatMap((whole) => placesOf(whole, text))
      .filter(({ start, end }) => !isJoined(start - 1, -1) && !isJoined(end, 1));
  }

  /** Only letters and digits are compared, since escaping, splitting and formatting change what lies between them. */
  #piecesIn(text: string, isInnocent: (word: Word) => boolean): Range[] {
    return [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }) => {
      const words = wordsIn(line, index);
      const letters = words.map((word) => word.text).join("");
      const owners = words.flatMap((word, at) => Array<number>(word.text.length).fill(at));
      const runs: [first: number, last: number][] = [];
      for (let at = 0; at < letters.length; at += 1) {
        const length = [PIECE.ofLong, PIECE.ofShort].find(
          (each) => at + each <= letters.length && this.#pieces().has(letters.slice(at, at + each)),
        );
        if (!length) continue;
        const [first = 0, last = 0, run] = [owners[at], owners[at + length - 1], runs.at(-1)];
        if (run && first <= run[1]) run[1] = Math.max(run[1], last);
        else runs.push([first, last]);
      }
      return runs
        .filter(([first, last]) => !words.slice(first, last + 1).every(isInnocent))
        .map(([first, last]) => ({ start: words[first]?.start ?? 0, end: words[last]?.end ?? 0 }));
    });
  }

  /** A text may have been cut anywhere, so each alignment is tried. */
  #encodedIn(text: string, decodings: number): Range[] {
    const holdsOne = (decoded: string): boolean =>
      this.#piecesIn(decoded, () => false).length > 0 ||
      (decodings > 1 && this.#encodedIn(decoded, decodings - 1).length > 0);
    return ENCODED.flatMap(([encoding, pattern, alignments]) =>
      [...text.matchAll(pattern)].flatMap(({ 0: run, index }) => {
        const decoded = Array.from({ length: alignments }, (_, at) => Buffer.from(run.slice(at), encoding).toString());
        return decoded.some(holdsOne) ? [{ start: index, end: index + run.length }] : [];
      }),
    );
  }

  readonly #pieces = once((): Set<string> => {
    const pieces = new Set<string>();
    for (const whole of this.#wholes()) {
      const letters = wordsOf(whole).join("");
      const length = letters.length <= LONGEST_SHORT ? PIECE.ofShort : PIECE.ofLong;
      const step = Math.ceil(letters.length / MOST_PIECES);
      for (let at = 0; at + length <= letters.length; at += step) pieces.add(letters.slice(at, at + length));
    }
    return pieces;
  });
}

/** For logs and messages. It knows the secrets in this process's environment, such as tokens. */
export const processGate = once(() => {
  const secrets = Object.entries(process.env).filter(([name]) => name !== "PWD" && secrecyOfName(name) !== "none");
  return new Gate({ nearby: secrets.map(([, value = ""]) => value) });
});

/** No text holds such a secret by chance, as it may a plain word or a short number. */
export function isTelling(secret: string): boolean {
  return secret.length >= PIECE.ofLong && !PLAIN_WORD.test(secret);
}

/** In lower case. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function placesOf(part: string, text: string): Range[] {
  const found: Range[] = [];
  for (let start = text.indexOf(part); start !== -1; start = text.indexOf(part, start + part.length))
    found.push({ start, end: start + part.length });
  return found;
}

interface Word extends Range {
  readonly text: string;
}

function wordsIn(text: string, offset = 0): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    text: word.toLowerCase(),
    start: offset + index,
    end: offset + index + word.length,
  }));
}

/** The spellings that Terraform and Helm can give a secret, and that no piece or decoding would give away. */
function formsOf(secret: string): string[] {
  if (secret.length > 1000) return [secret];
  const bytes = Buffer.from(secret);
  const bits = Array.from(bytes, (byte) => byte.toString(2).padStart(8, "0")).join("");
  const base32 = bits.replace(/.{1,5}/g, (five) => BASE32[Number.parseInt(five.padEnd(5, "0"), 2)] ?? "");
  const asGoFloat = /^\d{7,}$/.test(secret)
    ? Number(secret)
        .toExponential()
        .replace(/\+(\d)$/, "+0$1")
    : secret;
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    new URLSearchParams({ "": secret }).toString().slice(1),
    asGoFloat,
    ...(bytes.length < PIECE.ofLong ? [bytes.toString("base64")] : [base32]),
    ...["sha1", "sha256"].map((algorithm) => createHash(algorithm).update(bytes).digest("hex")),
  ];
}
