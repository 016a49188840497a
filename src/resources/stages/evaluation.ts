import type { Phrase } from "../../report/phrase.ts";
import { DOUBTS } from "../../terraform/doubts.ts";
import type { EvaluationFailure } from "../../terraform/model.ts";
import { failuresOf } from "../../terraform/modules/body.ts";
import { excerpt } from "../../value/excerpt.ts";
import type { Path } from "../../value/value.ts";
import { spanKey } from "../../workspace/span.ts";
import { type Failure, LONGEST_REFUSAL, type Unchecked } from "../model.ts";
import { type Patch, patchedText } from "../patch.ts";
import type { Target } from "../target.ts";
import { doubtAboutPath, missingPath } from "./missing-path.ts";
import { readYamlText } from "./unreadable.ts";

export interface Evaluated {
  readonly failures: readonly Failure[];
  /** Present if a failure has left a part of the arguments unknown. No patch brings that back. */
  readonly unchecked?: Unchecked;
}

/** The `evaluate` stage: where Terraform stops before the provider sees anything. */
export function evaluationOf(target: Target, patches: readonly Patch[]): Evaluated {
  const { resource } = target;
  const all = failuresOf(resource);
  // A resource that is off may have been evaluated with inputs that it never gets. Its texts are wrong whatever those are.
  const counted = [...new Map(all.map((failure) => [spanKey(failure.span), failure])).values()].filter(
    ({ yaml, interpolation, doubt }) =>
      resource.enabled !== "off" ||
      !doubt ||
      (resource.switch !== "none" && (yaml || (interpolation && interpolation.value?.kind !== "null"))),
  );
  const [first] = counted;
  return {
    failures: counted.flatMap((evaluation, index) => failureOf(evaluation, `evaluate ${index}`, target, patches) ?? []),
    unchecked: first && {
      code: "evaluation-failed",
      reason: `Terraform may stop while it evaluates the arguments: ${first.message}`,
    },
  };
}

/** The evaluator's own doubt. That a resource is off is the search's to weigh, as it is in every stage. */
export function doubtAboutEvaluation(failure: Failure, knownCause: Path | undefined): Phrase | undefined {
  const { doubt, yaml } = failure.evaluation ?? {};
  // The text can be read with its patch and the same unknowns, so those are not what breaks it.
  if (yaml && knownCause && doubt === DOUBTS.unknown) return undefined;
  if (failure.kind === "evaluation" && failure.missing && doubt === DOUBTS.missingFile)
    return doubtAboutPath(failure.missing);
  return doubt && doubt !== DOUBTS.off ? [doubt] : undefined;
}

function failureOf(
  evaluation: EvaluationFailure,
  key: string,
  target: Target,
  patches: readonly Patch[],
): Failure | undefined {
  const { yaml, interpolation, missingFile, message } = evaluation;
  if (yaml) {
    const text = patchedText(yaml.document, patches);
    const failure = text?.kind === "string" ? readYamlText("evaluate", key, text, "yamldecode").failure : undefined;
    return failure && { ...failure, evaluation };
  }
  return {
    kind: "evaluation",
    stage: "evaluate",
    key,
    evaluation,
    missing: missingFile && missingPath(missingFile.path, missingFile.moduleFolder, target),
    // The rules for these two say all that the message does.
    refusal:
      interpolation || missingFile
        ? undefined
        : { label: "Terraform says", text: excerpt(message.replace(/\.$/, ""), LONGEST_REFUSAL) },
    hidesMore: true,
  };
}
