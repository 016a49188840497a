import { type Diagnosed, keyOf } from "../diagnose/diagnosis.ts";
import { plainText } from "../report/phrase.ts";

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
  const staying = new Set((await opened())?.diagnoses.map(({ hypothesis }) => keyOf(hypothesis)));
  const resting = failing.filter(({ hypothesis }) => !staying.has(keyOf(hypothesis)));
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
