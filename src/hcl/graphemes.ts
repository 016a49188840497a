let segmenter: Intl.Segmenter | undefined;

/** Terraform counts what a reader sees as one character. */
export function graphemes(text: string): string[] {
  // Intl.Segmenter takes quadratic time, so it gets only the runs between two characters that can never combine.
  return text.split(/(?<=[\n -~])(?=[ -~])/).flatMap((run) => (run.length === 1 ? run : segments(run)));
}

function segments(text: string): string[] {
  segmenter ??= new Intl.Segmenter("en");
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
