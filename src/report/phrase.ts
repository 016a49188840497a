/** A sentence whose `code` parts come from the user's files. Every output escapes both kinds in its own way. */
export type Phrase = readonly (string | Code)[];

export interface Code {
  readonly code: string;
}

export function code(text: string): Code {
  return { code: text };
}

/** A template tag: say`Helm turns ${code(text)} into a boolean`. */
export function say(words: TemplateStringsArray, ...parts: readonly (string | Code | Phrase)[]): Phrase {
  return words.flatMap((word, index) => [word, parts[index] ?? []].flat()).filter((part) => part !== "");
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === "string" ? part : `\`${part.code}\``)).join("");
}

/** One after the other, with `last` before the last, as in "a, b or c". */
export function listed(items: readonly Phrase[], separator: string, last = separator): Phrase {
  return items.flatMap((item, at) => (at === 0 ? item : [at === items.length - 1 ? last : separator, ...item]));
}

/** Such as "1 error" or "2 errors". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
