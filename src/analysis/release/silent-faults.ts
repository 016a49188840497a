import { say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import { hypothesesInInput, hypothesesInValues, hypothesesOfSilentTypes } from "../../rules/registry.ts";
import type { Difference, Hypothesis } from "../../rules/rule.ts";
import { garbles } from "../../rules/support/harm.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import { spanKey } from "../../workspace/span.ts";
import type { Inquiry } from "./inquiry.ts";

/** Finds what applies, but deploys something other than was written. Each needs a render that shows it. */
export async function findSilentFaults(inquiry: Inquiry): Promise<void> {
  const tried = new Set<string>();
  for (let suspects = untried(inquiry, tried); suspects.length > 0; ) {
    const [suspect, ...rest] = suspects;
    if (!suspect) return;
    tried.add(keyOf(suspect));
    suspects = (await isHarmful(suspect, inquiry)) ? untried(inquiry, tried) : rest;
  }
}

function keyOf({ rule, span, path, advice }: Hypothesis): string {
  return JSON.stringify([rule, spanKey(span), path, advice]);
}

function untried({ trial, scene, faults }: Inquiry, tried: ReadonlySet<string>): Hypothesis[] {
  const rendered = (trial.objects ?? [])
    .flatMap(({ kind, text }) => (kind === "CustomResourceDefinition" ? [] : text))
    .join("\n");
  const mended = new Set(
    faults.flatMap(({ suspect }) =>
      suspect.patches.flatMap((mend) => (mend.kind === "value" ? String(mend.path) : [])),
    ),
  );
  return [
    ...hypothesesInInput(trial.draft.input, scene),
    ...hypothesesInValues(scene),
    ...hypothesesOfSilentTypes(scene, rendered),
  ].filter(
    (suspect) =>
      suspect.harm &&
      (suspect.harm.possible?.(rendered) ?? true) &&
      !tried.has(keyOf(suspect)) &&
      !mended.has(String(suspect.path)),
  );
}

async function isHarmful(suspect: Hypothesis, inquiry: Inquiry): Promise<boolean> {
  const after = await inquiry.attempt(suspect);
  if (!after || !inquiry.isNoWorse(after)) return false;
  const differences = await inquiry.laboratory.differences(inquiry.trial, after);
  if (garbles(differences) || !suspect.harm?.shownBy(differences)) return false;
  const shown = differences.find((difference) => suspect.harm?.shownBy([difference]));
  inquiry.convict({ suspect, effect: "silent", row: shown && differenceRow(shown, inquiry.holdsSecrets) }, after);
  return true;
}

export function differenceRow({ kind, name, path, written }: Difference, holdsSecrets: boolean): JourneyRow {
  const object = say`${kind} ${excerpt(name)}`;
  if (path.length === 0) return { label: "Kubernetes gets", text: written === undefined ? say`no ${object}` : object };
  const place = say`${excerpt(formatPath(path))} of ${object}`;
  if (written === undefined) return { label: "Kubernetes gets", text: say`nothing at ${place}` };
  const text = JSON.stringify(written);
  const isShown = !holdsSecrets && kind !== "Secret" && text.length <= 100;
  return { label: "Kubernetes gets", text: say`${isShown ? excerpt(text) : "another value"} at ${place}` };
}
