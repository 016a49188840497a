export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message, with a full stop at its end. */
export function sentenceOf({ message }: Error): string {
  return message.replace(/\.?$/, ".");
}
