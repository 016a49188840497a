import { LimitError } from "../limits.ts";

/** That only UTF-8 is read is a limit like a file's size: whatever handles the one handles the other. */
export class EncodingError extends LimitError {}

/** A BOM stays in the text, so that offsets and edits fit the file as it is stored. */
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Throws an EncodingError that names the file. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new EncodingError(`${file} is not valid UTF-8, so it was not read. Save it as UTF-8`);
  }
}
