import { type Diagnosed, type Diagnosis, keyOf } from "../diagnose/diagnosis.ts";
import { plainText } from "../report/phrase.ts";
import { isEmpty } from "../value/shape.ts";

// Inputs that whoever really applies the code fills in are not held against it.

/** A resource that is off mostly has inputs that are null or empty, or that are not meant to be used. */
export function asIfSwitchedOn(diagnosed: Diagnosed): Diagnosed {
  const comesFromBeingOff = ({ hypothesis, failure }: Diagnosis): boolean =>
    (isEmpty(hypothesis.subject) && failure?.kind !== "argument") || hypothesis.isVague === true;
  return { ...diagnosed, diagnoses: diagnosed.diagnoses.filter((diagnosis) => !comesFromBeingOff(diagnosis)) };
}

/**
 * A placeholder default, or an empty default of a library module, is there for a caller to replace. A failure rests on
 * one if it no longer shows in `opened`, the same resource with an unknown in the place of each.
 */
export async function withoutOpenDefaults(
  diagnosed: Diagnosed,
  opened: () => Promise<Diagnosed | undefined>,
): Promise<Diagnosed> {
  const failing = diagnosed.diagnoses.filter(({ effect }) => effect === "fails");
  if (failing.length === 0) return diagnosed;
  const twin = await opened();
  const staying = new Set(twin?.diagnoses.map(({ hypothesis }) => keyOf(hypothesis)));
  // A text that breaks beside an unknown gets no diagnosis, but it breaks all the same.
  const resting = failing.filter(
    ({ hypothesis, failure }) =>
      !staying.has(keyOf(hypothesis)) && !(failure?.kind === "unreadable" && twin?.isUnreadable),
  );
  const [first] = resting;
  if (!first) return diagnosed;
  const what = first.row
    ? `${first.row.label} ${plainText(first.row.text)}`
    : `It fails: ${plainText(first.hypothesis.cause)}`;
  return {
    ...diagnosed,
    diagnoses: diagnosed.diagnoses.filter((diagnosis) => !resting.includes(diagnosis)),
    unchecked: {
      code: "unproven-failure",
      reason: `${what}. That is not proven, as it rests on a default that a caller is meant to replace.`,
    },
  };
}
