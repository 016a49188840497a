import { type Subject, type Unchecked, uncheckedAfter } from "../resources/model.ts";
import type { Target } from "../resources/target.ts";
import type { Diagnosed, Diagnosis } from "./diagnosis.ts";

/** What the search gave for one sequel. */
export interface SequelDiagnosed {
  readonly target: Target;
  readonly diagnosed: Diagnosed;
}

/** Searches each sequel of the manifest as it was meant, so that no fault of the manifest is found twice. */
export async function withSequels(
  own: Diagnosed,
  subject: Subject,
  search: (sequel: Subject) => Promise<Diagnosed>,
): Promise<Diagnosed> {
  const manifest = own.patched?.();
  const sequels: SequelDiagnosed[] = [];
  for (const { subject: sequel } of (manifest && subject.sequels?.(manifest)) ?? []) {
    const diagnosed = await search(sequel).catch(
      (error): Diagnosed => ({ identity: own.identity, diagnoses: [], unchecked: uncheckedAfter(error), method: "" }),
    );
    const identity = `${own.identity} ${diagnosed.identity}`;
    sequels.push({ target: sequel.target, diagnosed: { ...diagnosed, identity, syncedBy: sequel.traits.syncedBy } });
  }
  if (sequels.length === 0) return own;
  const parts = [own, ...sequels.map(({ diagnosed }) => diagnosed)];
  return {
    ...own,
    sequels,
    diagnoses: parts.flatMap(({ diagnoses }) => diagnoses),
    unchecked: allOf(parts.flatMap(({ unchecked }) => unchecked ?? [])),
    isUnreadable: parts.some(({ isUnreadable }) => isUnreadable),
  };
}

/** The sequel in which a diagnosis was made, if it was not in the resource itself. */
export function sequelWith({ sequels }: Diagnosed, diagnosis: Diagnosis): SequelDiagnosed | undefined {
  return sequels?.find(({ diagnosed }) => diagnosed.diagnoses.includes(diagnosis));
}

function allOf(gaps: readonly Unchecked[]): Unchecked | undefined {
  return gaps[0] && { code: gaps[0].code, reason: [...new Set(gaps.map(({ reason }) => reason))].join(" ") };
}
