// What may be concluded from the public catalogue's copy of a CRD, whose version may not be the cluster's.
import type { ObjectType } from "../../kubernetes/names.ts";
import type { Problem } from "../../kubernetes/problem.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { isSlipOfField, isSlipOfMember } from "../../kubernetes/slips.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { CatalogueAnswer } from "../../sources/sources.ts";
import { formatPath, jsonAt, samePath } from "../../value/path.ts";
import type { JsonObject } from "../../value/value.ts";
import type { KubeObject, Unchecked } from "../model.ts";

const DOUBT = say`the schema is the public CRD catalogue's, and the cluster may have another version`;

/** What asks for a field or limits a value. A newer field or member is often what satisfies it. */
const CONSTRAINT = /^(missing-field|invalid-value|cel-.*)$/;

export interface WeighedProblem extends Problem {
  readonly doubt?: Phrase;
  /** Another version of the CRD may well take it. It is never a finding, and still refutes a patch that brings it about. */
  readonly isUnsettled?: boolean;
}

export interface Weighed {
  readonly problems: readonly WeighedProblem[];
  readonly unchecked?: Unchecked;
}

/**
 * Judges an object whose CRD the repository lacks. `admit` finds its problems in a cluster with the definitions given.
 * Those that need no definition stay as certain as they are, and all others get a doubt.
 */
export function judgedByCatalogue(
  { apiVersion, kind, body: object }: KubeObject,
  answer: CatalogueAnswer,
  admit: (definitions: readonly JsonObject[]) => readonly Problem[],
): Weighed {
  const certain = admit([]);
  if (!answer.ok)
    return {
      problems: certain,
      unchecked: withoutCrd({ apiVersion, kind }, ` The public CRD catalogue ${answer.reason}.`),
    };

  const taken = new Set(certain.map(({ path }) => formatPath(path)));
  const further = admit([answer.crd]).filter((problem) => !taken.has(formatPath(problem.path)) && !isOfScope(problem));
  const schema = Schemas.builtIn().withCrds([answer.crd]).find(apiVersion, kind)?.schema ?? {};
  const mayBeNewer = ({ code, path, allowed }: Problem): boolean =>
    code === "unknown-field"
      ? !isSlipOfField(object, schema, path)
      : code === "invalid-value" && allowed !== undefined && !isSlipOfMember(jsonAt(object, path), allowed);
  const absent = new Set(further.filter(mayBeNewer));
  const isOpen = (problem: Problem): boolean =>
    absent.has(problem) || (absent.size > 0 && CONSTRAINT.test(problem.code) && !problem.allowed);
  const weighed = further.map(
    (problem): WeighedProblem =>
      isOpen(problem) ? { ...problem, outcome: "silent", isUnsettled: true } : { ...problem, doubt: DOUBT },
  );
  const [first] = absent;
  return { problems: [...certain, ...weighed], unchecked: first && unsettled(first, kind) };
}

export function withoutCrd({ apiVersion, kind }: ObjectType, more = ""): Unchecked {
  const reason = `No CRD was found for ${kind} of ${apiVersion}, so only its metadata was checked.${more}`;
  return { code: "schema-unknown", reason };
}

function isOfScope({ path }: Problem): boolean {
  return samePath(path, ["metadata", "namespace"]);
}

function unsettled({ code, path, needs }: Problem, kind: string): Unchecked {
  const place = `\`${formatPath(path)}\``;
  const what = code === "unknown-field" ? `has no field ${place}` : `needs ${needs} at ${place}`;
  return {
    code: "unexplained-problem",
    reason: `The public CRD catalogue's ${kind} ${what}. The cluster's version of that CRD may differ.`,
  };
}
