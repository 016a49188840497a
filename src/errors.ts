export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function firstLineOf(error: unknown): string {
  return messageOf(error).split("\n", 1).join("");
}

/** The message, with a full stop at its end. */
export function sentenceOf({ message }: Error): string {
  return message.replace(/\.?$/, ".");
}
