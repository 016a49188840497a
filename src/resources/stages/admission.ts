import { isGap, type Problem } from "../../kubernetes/problem.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import { type Expected, type Failure, type KubeObject, LONGEST_REFUSAL, type Unchecked } from "../model.ts";
import type { WeighedProblem } from "./catalogue.ts";

/** What the failures for what the server refuses share, whoever sends the object. */
export function admissionOf(
  problem: WeighedProblem,
  object: Pick<KubeObject, "kind" | "name">,
): Pick<Failure, "stage" | "isSilent" | "refusal" | "doubt" | "isUnsettled" | "sharedCause"> &
  Pick<Problem, "path"> & { expected: Expected } {
  return {
    stage: problem.code === "cel-transition" ? "update" : "admit",
    path: problem.path,
    expected: expectedBy(problem),
    isSilent: problem.outcome === "silent",
    refusal: refusalOf(problem, object),
    doubt: doubtAbout(problem),
    isUnsettled: problem.isUnsettled,
    sharedCause: problem.lacks && JSON.stringify([object.kind, object.name, problem.lacks]),
  };
}

function doubtAbout({ isUnsent, needsScope, doubt }: WeighedProblem): Phrase | undefined {
  if (isUnsent) return say`the object stays as it is, so only its next update is refused`;
  return needsScope ? say`no CRD was found, and the kind may be cluster-scoped` : doubt;
}

/** Whether one of a CRD's CEL rules is what refuses. */
export function isAboutRule({ code }: Pick<Expected, "code">): boolean {
  return code === "cel-rule" || code === "cel-transition";
}

export function breaksRule(failure: Failure): boolean {
  return "expected" in failure && isAboutRule(failure.expected);
}

/** Says that a CEL rule of the object's kind could not be run. */
export function uncheckedRules(
  problems: readonly Problem[],
  { kind }: Pick<KubeObject, "kind">,
): Unchecked | undefined {
  const gap = problems.find(isGap);
  const code = gap?.code === "rules-past-limit" ? "limit" : "schema-unknown";
  return gap && { code, reason: `For its ${kind}, helmproof could not run ${gap.needs}.` };
}

function expectedBy({ code, shapes, allowed, stored }: Problem): Expected {
  // A value can be invalid for its type alone, as a port that is a string of digits is.
  const either: Shape[] = ["string", "integer"];
  return {
    code,
    allowed,
    stored,
    shapes: shapes ?? (["invalid-value", "number-text", "null-value", "null-vanishes"].includes(code) ? either : []),
  };
}

function refusalOf(problem: Problem, { kind, name }: Pick<KubeObject, "kind" | "name">): JourneyRow {
  const object = say`${kind || "the object"} ${excerpt(name)}`;
  if (problem.rule) {
    const { message, at } = problem.rule;
    const part = at.length > 0 ? say`${excerpt(formatPath(at))} of ` : [];
    return { label: "Kubernetes says", text: say`${excerpt(message, LONGEST_REFUSAL)} about ${part}${object}` };
  }
  const place = say`${excerpt(formatPath(problem.path))} of ${object}`;
  if (problem.code === "unknown-field" && problem.outcome === "silent")
    return { label: "Kubernetes drops", text: place };
  const [, needs = "", aside = ""] = /^(.*?)(, (?:as|such as|since) .*)?$/s.exec(problem.needs) ?? [];
  return { label: "Kubernetes needs", text: say`${needs} at ${place}${aside}` };
}
