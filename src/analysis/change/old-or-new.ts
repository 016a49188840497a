import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { fingerprintOf, gravity, type Occurrence, occurrencesIn, severityOf } from "../occurrence.ts";
import type { Revision } from "../revision.ts";
import type { Pair } from "./reach.ts";

/** A diagnosis is old if the base had it at least as gravely, in a resource that the change reaches or removes. */
export async function oldOccurrences(
  pairs: readonly Pair[],
  old: Revision,
): Promise<(occurrence: Occurrence) => boolean> {
  const gravest = new Map<string, number>();
  const targets = pairs.flatMap(({ before }) => before ?? []);
  await pLimit(2 * availableParallelism()).map(targets, async (target) => {
    for (const occurrence of occurrencesIn({ target, diagnosed: await old.check(target) })) {
      const fingerprint = fingerprintOf(occurrence);
      gravest.set(fingerprint, Math.max(gravest.get(fingerprint) ?? 0, gravity(severityOf(occurrence))));
    }
  });
  return (occurrence) => (gravest.get(fingerprintOf(occurrence)) ?? -1) >= gravity(severityOf(occurrence));
}
