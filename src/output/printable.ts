// Control characters other than the tab, line and paragraph separators, and the marks that reorder text.
const UNPRINTABLE = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line that cannot steer a terminal: whatever could is spelt out, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map(printable);
}

/** JSON.stringify leaves the 8-bit controls and the reordering marks as they are. Their escapes parse the same. */
export function printableJson(data: unknown): string {
  return `${printableLines(JSON.stringify(data, null, 2)).join("\n")}\n`;
}
