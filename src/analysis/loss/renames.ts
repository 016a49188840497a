import { code, say } from "../../report/phrase.ts";
import type { Failure } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import { RELEASE } from "../../resources/stages/owners.ts";
import type { Target } from "../../resources/target.ts";
import { hypothesesForFailure } from "../../rules/registry.ts";
import { object, written } from "../../value/build.ts";
import type { Span } from "../../workspace/span.ts";
import type { Occurrence } from "../occurrence.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Revision } from "../revision.ts";
import { occurrencesOfChange } from "./departures.ts";

/** A resource with a new address and no `moved` block is destroyed and created side by side, under one name. */
export function raceAt(span: Span, before: Target, target: Target, { context }: Revision): Occurrence[] {
  const { files, resource } = target;
  const subject = openResource(target, context);
  if (!subject.owner || resource.enabled === "off") return [];
  const held = { kind: subject.objectType?.()?.kind ?? RELEASE, name: "" };
  const failure: Failure = { kind: "conflict", stage: "update", key: "renamed", held, span, with: "old-address" };
  const root = object([], written(span));
  const diagnoses = hypothesesForFailure(failure, { files, resource, traits: subject.traits, root }).map(
    (hypothesis) => ({
      hypothesis,
      effect: "fails" as const,
      doubt: say`it depends on which of the two Terraform does first`,
      row: { label: "It was", text: [code(addressOf(before))] },
      failure,
    }),
  );
  return occurrencesOfChange(diagnoses, before, target);
}
