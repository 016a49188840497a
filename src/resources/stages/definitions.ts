import { digestOf } from "../../digest.ts";
import type { Chart } from "../../helm/chart.ts";
import { allNodes, unlessInvalid } from "../../helm/chart-node.ts";
import { enabledPart, USUAL_HELM } from "../../helm/coalesce.ts";
import type { CrdDocument } from "../../helm/crd-files.ts";
import { CRD, groupOf, type ObjectType } from "../../kubernetes/names.ts";
import { type Problem, problemKey } from "../../kubernetes/problem.ts";
import { crdOfConstraintTemplate } from "../../kubernetes/schema/gatekeeper.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { oncePer } from "../../memo.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { CatalogueAnswer } from "../../sources/sources.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, JsonObject, Path, Value } from "../../value/value.ts";
import type { Failure, KubeObject, OutsideKind } from "../model.ts";
import { isSet, type Target } from "../target.ts";
import { judgedByCatalogue, type Weighed, withoutCrd } from "./catalogue.ts";

export const DEFINES_A_KIND = /\b(CustomResourceDefinition|ConstraintTemplate)\b/;

/** What the repository shows of the custom kinds in each resource's cluster. */
export interface Definitions {
  /** For a manifest. Any root module may install it. */
  anywhere(type: ObjectType, target: Target): Promise<Definition>;
  /** For a chart's object. Most charts have one, so only the releases beside it are worth opening. */
  nearby(type: ObjectType, target: Target, own?: Installed): Promise<Definition>;
}

export interface Definition {
  /** The repository's CRD or ConstraintTemplate of a group and kind. It may not serve the version that was asked for. */
  readonly body?: JsonObject;
  /** What the public catalogue says, where the repository has none. */
  readonly catalogue?: CatalogueAnswer;
  /** Why the cluster may have another. */
  readonly doubt?: Phrase;
  readonly arrival?: Arrival;
}

export interface Installed {
  readonly body: JsonObject;
  /** It lies in a chart's crds/, from which Helm creates it once, and never upgrades it. */
  readonly isShipped: boolean;
  /** It lies there, and `skip_crds` or a subchart's switch keeps Helm from creating it. */
  readonly isSkipped?: boolean;
}

/** The CRDs that a first install creates: those in crds/ of the chart, and of the subcharts that are on. */
export function shippedBy(
  { resource }: Target,
  chart: Chart | undefined,
  values: () => Value | undefined,
): CrdDocument[] {
  if (!chart || isSet(resource, "skip_crds")) return [];
  const { root } = chart;
  const given = root.children.flatMap(allNodes).some((node) => node.crds().length > 0) ? values() : undefined;
  const nodes = given && unlessInvalid(() => allNodes(enabledPart(root, given, USUAL_HELM)));
  return (nodes ?? allNodes(root)).flatMap((node) => node.crds());
}

/** The definition of a kind in a chart's crds/, whether or not the release creates it. */
export function shippedFor(
  type: ObjectType,
  target: Target,
  chart: Chart,
  values: () => Value | undefined,
): Installed | undefined {
  const any = chart.crd(groupOf(type.apiVersion), type.kind);
  if (!any) return undefined;
  const created = shippedBy(target, chart, values).find(
    ({ group, kind }) => kind === type.kind && group === groupOf(type.apiVersion),
  );
  return { body: created?.body() ?? any, isShipped: true, isSkipped: !created };
}

/** How a change brings a definition that the cluster lacks, or has in another form. */
export interface Arrival {
  /** The address of the resource that brings it. */
  readonly installer: string;
  readonly deployed?: JsonObject;
  /** Against the object that needs it. */
  readonly when: "before" | "together" | "after" | "unordered" | "never";
  /** Why the cluster may have it already. */
  readonly doubt?: Phrase;
}

export function outsideKindOf({ apiVersion, kind }: ObjectType, { body, catalogue, ...rest }: Definition): OutsideKind {
  const crd = catalogue?.ok ? catalogue.crd : body;
  return [apiVersion, kind, crd ? digestOf([digestOfBody(crd), rest]) : "", catalogue !== undefined];
}

const digestOfBody = oncePer((body: JsonObject) => digestOf(body));

/** The group and kind that a CRD or ConstraintTemplate is about. */
export function definedBy(definition: JsonObject): { group?: Json; kind?: Json } {
  const isTemplate = definition.kind === "ConstraintTemplate";
  if (!isTemplate && definition.kind !== CRD) return {};
  const { spec } = isTemplate ? crdOfConstraintTemplate(definition) : definition;
  return { group: jsonAt(spec, ["group"]), kind: jsonAt(spec, ["names", "kind"]) };
}

export function defines(definition: Json | undefined, { apiVersion, kind }: ObjectType): definition is JsonObject {
  const defined = isJsonObject(definition) ? definedBy(definition) : {};
  return defined.group === groupOf(apiVersion) && defined.kind === kind;
}

export function serves(definition: JsonObject | undefined, { apiVersion, kind }: ObjectType): boolean {
  return definition !== undefined && Schemas.builtIn().withCrds([definition]).knows(apiVersion, kind);
}

/** Only the objects whose text names the kind are parsed, since CRDs are most of a large render. */
export function definitionIn(objects: readonly KubeObject[], type: ObjectType): JsonObject | undefined {
  return objects.find(
    (object) => DEFINES_A_KIND.test(object.kind) && namesKind(object.text, type.kind) && defines(object.body, type),
  )?.body;
}

export function namesKind(text: string, kind: string): boolean {
  return [`: ${kind}`, `"${kind}"`, `'${kind}'`].some((spelling) => text.includes(spelling));
}

/** What a cluster makes of an object. */
export interface Admission extends Weighed {
  /** The object needs a definition that is not there in time. */
  readonly late?: Failure;
}

const OLDER_CRD = say`the cluster may still have the base's CRD, which takes it`;

/** Why the cluster may serve a version that the definition does not. */
export function doubtAboutServing(definition: Definition | undefined, type: ObjectType): Phrase | undefined {
  const { doubt, arrival } = definition ?? {};
  return doubt ?? (arrival && !replacesInTime(arrival) && serves(arrival.deployed, type) ? OLDER_CRD : undefined);
}

function replacesInTime({ when }: Arrival): boolean {
  return when === "before" || when === "together";
}

/** Judges an object by its definition, and by the base's where it may meet that one. `admit` adds those given. */
export function admitted(
  object: KubeObject,
  definition: Definition | undefined,
  needsKindAtPlan: boolean,
  admit: (definitions: readonly JsonObject[]) => readonly Problem[],
): Admission {
  const { body, catalogue, doubt, arrival } = definition ?? {};
  if (catalogue) return judgedByCatalogue(object, catalogue, admit);
  // Metadata is judged alike whatever the definition says.
  const isOwn = ({ path }: Problem): boolean => path[0] !== "metadata";
  const problems = admit(body ? [body] : []).map((each) => (doubt && isOwn(each) ? { ...each, doubt } : each));
  if (body && !serves(body, object)) return { problems, unchecked: withoutCrd(object) };
  if (!arrival) return { problems };
  const { deployed, when } = arrival;
  const isInTime = when === "before" || (when === "together" && object.hooks?.length);
  if (isInTime && !needsKindAtPlan) return { problems };
  const late = (path?: Path): Failure => lateFailure(object, arrival, needsKindAtPlan, doubt, path);
  if (!deployed || !serves(deployed, object)) return { problems, late: late() };

  const former = admit([deployed]);
  const [was, is] = [former, problems].map((some) => new Set(some.map(problemKey)));
  const stopsThePlan = ({ code }: Problem): boolean => needsKindAtPlan && code === "unknown-field";
  const refused = former.find(
    (each) => each.outcome === "fails" && !is?.has(problemKey(each)) && (when === "never" || stopsThePlan(each)),
  );
  const isSettled = replacesInTime(arrival);
  return {
    problems: problems.map((each) => (isSettled || was?.has(problemKey(each)) ? each : { ...each, doubt: OLDER_CRD })),
    late: refused && late(refused.path),
  };
}

function lateFailure(
  object: KubeObject,
  arrival: Arrival,
  isAtPlan: boolean,
  doubt: Phrase | undefined,
  field: Path | undefined,
): Failure {
  const { installer, when } = arrival;
  const own =
    when === "never"
      ? say`the cluster's CRDs may be upgraded by other means`
      : when === "unordered" && !isAtPlan
        ? say`Terraform may happen to apply the CRD first`
        : undefined;
  return {
    kind: "late-kind",
    stage: "admit",
    key: `late ${when === "never" || isAtPlan ? when : "apply"} ${installer}`,
    object,
    field,
    installer,
    when: isAtPlan && when !== "never" ? "plan" : when,
    doubt: own ?? arrival.doubt ?? doubt,
    // Only bisection can tell which value makes a chart's object.
    closeness: object.template ? () => 0 : undefined,
  };
}
