import { builtInApis } from "../../built-in-apis.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { builtInKind } from "../../kubernetes/schema/table.ts";
import { changeOfMeaning } from "../../kubernetes/served/meaning.ts";
import { builtInApi, isCustom, type Unserved, whyNotServed } from "../../kubernetes/served/served.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { excerpt } from "../../value/excerpt.ts";
import { samePath } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Path } from "../../value/value.ts";
import { CLOSE, type Expected, type Failure, type KubeObject, type Unchecked } from "../model.ts";
import type { Context, Target } from "../target.ts";
import { type Definition, doubtAboutServing } from "./definitions.ts";

/** An object whose type the cluster does not serve. */
export interface UnservedObject extends Unserved {
  /** The one of the two fields that is wrong. */
  readonly field: keyof ObjectType;
  /** Says what is wrong, such as "Kubernetes removed ... in 1.25". */
  readonly fact: Phrase;
  /** How its successor would read it otherwise. */
  readonly change?: string;
}

/** What the failure is, whoever sends the object. */
export type UnservedAdmission = Pick<Failure, "stage" | "refusal" | "doubt"> & {
  readonly path: Path;
  readonly expected: Expected & { readonly unserved: UnservedObject };
};

export function unservedAdmission(
  object: KubeObject,
  { kubeVersion }: Target,
  { config }: Context,
  definition?: Definition,
): UnservedAdmission | undefined {
  const [type, crd] = [{ apiVersion: object.apiVersion, kind: object.kind }, definition?.body];
  const { apiVersions } = config.kubernetes;
  const found = whyNotServed(type, { kubeVersion: kubeVersion?.text, apiVersions }, crd);
  if (!found) return undefined;
  const anywhere = whyNotServed(type, { apiVersions }, crd);
  const restsOnVersion = !anywhere || anywhere.doubt !== undefined;
  const isGoneForGood = found.reason === "removed" && kubeVersion?.isLowerBound;
  const aboutVersion = isGoneForGood ? undefined : kubeVersion?.doubt;
  const field = wrongField(found);
  const unserved = { ...found, field, fact: factOf(found), change: changeOfMeaning(type, object.body) };
  return {
    stage: "admit",
    path: [field],
    expected: { code: "not-served", shapes: [], unserved },
    refusal: {
      label: "Kubernetes refuses",
      text: say`${excerpt(type.kind)} ${excerpt(object.name)}, as it does not serve that kind in ${excerpt(type.apiVersion)}`,
    },
    doubt: ownDoubt(found) ?? (restsOnVersion ? aboutVersion : doubtAboutServing(definition, type)),
  };
}

/** The failure of a manifest. Its key stays when a patch gives it another name that is not served. */
export function unservedManifest(admission: UnservedAdmission | undefined): Failure[] {
  if (!admission) return [];
  const closeness: Failure["closeness"] = (node) => (samePath(node.path, admission.path) ? 2 * CLOSE : 0);
  return [{ ...admission, kind: "value", key: "not served", closeness }];
}

/** For a kind that the table of schemas lacks, in a group that is not one for CRDs. */
export function withoutBuiltInSchema(type: ObjectType): Unchecked | undefined {
  const { apiVersion, kind } = type;
  if (builtInKind(apiVersion, kind) || isCustom(type) || hasMarker(`${apiVersion} ${kind}`)) return undefined;
  const api = builtInApi(type);
  const lack = `helmproof has no schema for ${kind} of ${apiVersion}, so only its metadata was checked.`;
  const served = api?.isOptional
    ? " A cluster serves that API only if it is switched on."
    : api?.removed
      ? ` Kubernetes serves it only before 1.${api.removed}.`
      : "";
  return { code: "schema-unknown", reason: lack + served };
}

function wrongField({ type, reason, successors: [successor] }: Unserved): keyof ObjectType {
  if (reason !== "no-such-kind") return "apiVersion";
  if (successor) return successor.kind === type.kind ? "apiVersion" : "kind";
  const { all } = builtInApis();
  const isKnown = (field: keyof ObjectType): boolean => all.some((api) => api[field] === type[field]);
  return isKnown("apiVersion") && !isKnown("kind") ? "kind" : "apiVersion";
}

function factOf({ type, reason, release }: Unserved): Phrase {
  const [apiVersion, kind] = [excerpt(type.apiVersion), excerpt(type.kind)];
  if (type.kind === "List") return say`a ${kind} is no object, and the provider does not unpack one`;
  return {
    removed: say`Kubernetes removed ${kind} of ${apiVersion} in 1.${String(release)}`,
    "not-yet": say`the cluster is older than Kubernetes 1.${String(release)}, which brings ${kind} of ${apiVersion}`,
    "no-such-kind": say`Kubernetes has no ${kind} in ${apiVersion}`,
    "not-in-crd": say`the CRD of ${kind} does not serve ${apiVersion}`,
  }[reason];
}

function ownDoubt({ doubt }: Unserved): Phrase | undefined {
  if (doubt === "optional") return say`clusters differ in the APIs that are off by default`;
  return doubt && say`a Kubernetes later than 1.${String(builtInApis().newest)} may have it`;
}
