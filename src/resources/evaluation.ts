import type { EvaluatedBody, EvaluationFailure, ResourceInstance } from "../terraform/model.ts";
import { spanKey } from "../workspace/span.ts";
import type { Failure, Unchecked } from "./model.ts";
import { type Patch, patchedText } from "./patch.ts";
import { readText } from "./unreadable.ts";

export interface Evaluated {
  readonly failures: readonly Failure[];
  /** Present if a failure has left a part of the arguments unknown. No patch brings that back. */
  readonly unchecked?: Unchecked;
}

/** The `evaluate` stage: where Terraform stops before the provider sees anything. */
export function evaluationOf(resource: ResourceInstance, patches: readonly Patch[]): Evaluated {
  const distinct = new Map(failuresIn(resource).map((failure) => [spanKey(failure.span), failure]));
  // A resource that is off was evaluated with inputs that it never gets. Its texts are wrong whatever those are.
  const counted = [...distinct.values()].filter(
    ({ yaml, interpolation }) => resource.enabled !== "off" || yaml || interpolation,
  );
  const [first] = counted;
  return {
    failures: counted.flatMap((evaluation, index) => failureOf(evaluation, `evaluate ${index}`, patches) ?? []),
    unchecked: first && {
      code: "evaluation-failed",
      reason: `Terraform may stop while it evaluates the arguments: ${first.message}`,
    },
  };
}

function failuresIn({ arguments: given, blocks }: EvaluatedBody): EvaluationFailure[] {
  return [...[...given.values()].flatMap(({ failure }) => failure ?? []), ...blocks.flatMap(failuresIn)];
}

function failureOf(evaluation: EvaluationFailure, key: string, patches: readonly Patch[]): Failure | undefined {
  if (!evaluation.yaml) {
    // The rule for a refused interpolation says all that the message does.
    const refusal = evaluation.interpolation ? undefined : { label: "Terraform stops", text: [evaluation.message] };
    return { kind: "evaluation", stage: "evaluate", key, evaluation, refusal, hidesMore: true };
  }
  const text = patchedText(evaluation.yaml.document, patches);
  return text?.kind === "string" ? readText("evaluate", key, text, "yamldecode").failure : undefined;
}
