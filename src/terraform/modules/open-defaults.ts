import { isEmpty } from "../../value/shape.ts";
import { walk } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";

const PLACEHOLDERS = [
  /(?<![a-z])(?:(?:change|replace|fill|set)[-_ ]?(?:me|this)|placeholder|x{3,})(?![a-z])/i,
  /(?<![a-z])(?:your|replace[-_ ]with)[-_ ]/i,
  /(?<![A-Za-z])(?:TODO|TBD|FIXME)(?![A-Za-z])/,
  /^(?:todo|tbd|fixme)$/i,
  /(?<![<?]|\?P)<[a-z][\w .-]{2,60}>/i,
];

/** Which of a module's defaults only hold the place of what a caller elsewhere passes. */
export interface Openness {
  readonly placeholders: boolean;
  readonly empties: () => boolean;
}

export const CLOSED: Openness = { placeholders: false, empties: () => false };

/** The defaults of one evaluation that may not be the value. */
export class OpenDefaults {
  wasRead = false;

  /** `areUnknown`: each gives way to an unknown. */
  constructor(readonly areUnknown: boolean) {}

  /** Notes a default that is read, and says whether an unknown takes its place. An unset `optional()` has none. */
  replaces(fallback: Value | undefined, { placeholders, empties }: Openness): boolean {
    if (!placeholders || (this.wasRead && !this.areUnknown)) return false;
    const isOpen = !fallback || isBlank(fallback) ? empties() : holdsPlaceholder(fallback);
    this.wasRead ||= isOpen;
    return isOpen && this.areUnknown;
  }
}

/** A YAML text with nothing but its separator is empty too. */
function isBlank(value: Value): boolean {
  return isEmpty(value) || (value.kind === "string" && /^\s*(---\s*)?$/.test(value.value));
}

/** A text of several lines is a document, in which such words may be comments or markup. */
function holdsPlaceholder(fallback: Value): boolean {
  return [...walk(fallback)].some(
    ({ value }) =>
      value.kind === "string" &&
      !value.value.trim().includes("\n") &&
      PLACEHOLDERS.some((pattern) => pattern.test(value.value)),
  );
}
