import { stepsOf } from "../edits/journey.ts";
import type { Phrase } from "../report/phrase.ts";
import type { ResourceInstance } from "../terraform/model.ts";
import { isEmpty } from "../value/shape.ts";
import { scalarText, sliceText } from "../value/text.ts";
import { walk } from "../value/tree.ts";
import type { Path, Piece, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";

const SHORTEST_FRAGMENT = 4;
const HIDDEN = "a sensitive value";

/** Passwords are often not marked as sensitive, so a key's name counts too. */
export function namesSecret(path: Path): boolean {
  return (
    /(password|passwd|token|secret|api_?key|access_?key|private_?key|secret_?key)$/i.test(String(path.at(-1))) ||
    path[0] === "stringData"
  );
}

/** A key such as `existingSecret` names a Secret, and holds none. */
export function holdsPassword(path: Path): boolean {
  return namesSecret(path) && !/(existing|name|ref)\w*secret$|^secret$/i.test(String(path.at(-1)));
}

/** What is unknown or empty gives nothing away. */
export function holdsSecrets(values: Value): boolean {
  return [...walk(values)].some(
    ({ path, value, key }) =>
      key?.sensitive || (value.kind !== "unknown" && !isEmpty(value) && (value.sensitive || holdsPassword(path))),
  );
}

/** The sensitive values among a resource's arguments: their texts, and where they are spelt out. */
export class Secrets {
  readonly spans: Span[] = [];
  readonly #fragments = new Set<string>();

  constructor({ arguments: given, blocks }: ResourceInstance) {
    for (const [name, { value }] of given) {
      for (const node of walk(value)) {
        this.#add(node.value, /^set_(sensitive|wo)$/.test(name) && node.path[1] === "value");
        if (node.key) this.#add(node.key, false);
      }
    }
    for (const block of blocks) {
      for (const [name, { value }] of block.arguments) {
        for (const node of walk(value)) this.#add(node.value, block.type === "set_sensitive" && name === "value");
      }
    }
  }

  /** The last guard. Rules never quote a sensitive value, but a key or an object's name can be cut from one. */
  scrub(phrase: Phrase): Phrase {
    return phrase.map((part) => (typeof part !== "string" && this.#isTainted(part.code) ? HIDDEN : part));
  }

  scrubText(text: string): string {
    return text.replace(/`[^`]*`/g, (quoted) => (this.#isTainted(quoted) ? HIDDEN : quoted));
  }

  #isTainted(text: string): boolean {
    return [...this.#fragments].some((fragment) => text.toLowerCase().includes(fragment.toLowerCase()));
  }

  #add(value: Value, isSecret: boolean): void {
    if (value.kind === "unknown" || !(isSecret || value.sensitive)) return;
    if (value.kind !== "string") {
      this.#remember(scalarText(value) ?? "", stepsOf(value).at(-1)?.span);
      return;
    }
    let start = 0;
    for (const piece of value.pieces) {
      if (isSecret || piece.sensitive) this.#addPiece(piece, sliceText(value, start, start + piece.length).value);
      start += piece.length;
    }
  }

  #addPiece(piece: Piece, text: string): void {
    if (piece.kind === "inserted" || piece.kind === "encoded") {
      const key = piece.kind === "encoded" ? piece.key : undefined;
      if (key) this.#add(key, false);
      else this.#add(piece.value, true);
    } else this.#remember(text, piece.kind === "written" ? piece.span : undefined);
  }

  #remember(text: string, span: Span | undefined): void {
    // Helm cuts a `set` value at these characters.
    for (const fragment of text.split(/[,={}\n]/))
      if (fragment.trim().length >= SHORTEST_FRAGMENT) this.#fragments.add(fragment.trim());
    if (span && text !== "") this.spans.push(span);
  }
}
