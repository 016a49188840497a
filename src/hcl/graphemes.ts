import { once } from "../memo.ts";

/** Intl.Segmenter takes quadratic time, so it gets a long text in short parts. */
const WINDOW = 256;

const segmenter = once(() => new Intl.Segmenter("en"));

/** Terraform counts what a reader sees as one character. */
export function graphemes(text: string): string[] {
  if (/^[\t\n -~]*$/.test(text)) return text.split("");
  const found: string[] = [];
  for (let at = 0; at < text.length; ) {
    const parts = Array.from(segmenter().segment(text.slice(at, at + WINDOW)), ({ segment }) => segment);
    // The window's edge may have cut the last two apart, so they are read again.
    const whole = at + WINDOW < text.length && parts.length > 2 ? parts.slice(0, -2) : parts;
    found.push(...whole);
    at += whole.join("").length;
  }
  return found;
}
