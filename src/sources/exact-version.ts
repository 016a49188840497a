/** Whether a text names one version in full, and so is no range. It needs no library, unlike the rest. */
export function isExactVersion(text: string): boolean {
  return /^v?\d+\.\d+\.\d+(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i.test(text);
}
