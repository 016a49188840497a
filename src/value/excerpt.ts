import { code, type Phrase } from "../report/phrase.ts";
import { replaceMarkers } from "./unknown.ts";

/** A user's text as it is quoted: on one line, cut short, and with words in place of each unknown. */
export function excerpt(text: string, longest = 100): Phrase {
  const line = replaceMarkers(text, () => "(known after apply)").replace(/\s*\n\s*/g, " ⏎ ");
  return [code(line.length > longest ? `${line.slice(0, longest)}…` : line)];
}
