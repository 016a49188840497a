import type { Candidate } from "../../../edits/candidate.ts";
import type { Phrase } from "../../../report/phrase.ts";
import { object } from "../../../value/build.ts";
import type { Mapping, Value } from "../../../value/value.ts";
import { patchedFrom, textLike } from "../meaning.ts";

/** The same content in another shape, and the edits that are particular to that change. */
export interface Reshaping {
  readonly value: Value;
  readonly remedy: Phrase;
  readonly fixes?: () => Candidate[];
  /** Other values would fit as well, so it gets no fix. */
  readonly isGuess?: boolean;
}

export function mapping(like: Value, entries: readonly (readonly [string, Value])[]): Mapping {
  return object(
    entries.map(([name, value]) => ({ key: textLike(like, name), value })),
    patchedFrom(like),
  );
}
