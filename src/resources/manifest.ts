import type { StoredObject } from "../kubernetes/api-server/custom-resource.ts";
import { missingField } from "../kubernetes/api-server/shape.ts";
import type { ObjectType } from "../kubernetes/names.ts";
import { isGap, type Problem, problemKey } from "../kubernetes/problem.ts";
import type { KindSchema } from "../kubernetes/schema/schema.ts";
import { Schemas } from "../kubernetes/schemas.ts";
import { isCustom } from "../kubernetes/served/served.ts";
import { once } from "../memo.ts";
import { type Phrase, say } from "../report/phrase.ts";
import { jsonMap, samePath } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { nearestNode, toJson, valueAt } from "../value/tree.ts";
import { hasMarker, isKnown } from "../value/unknown.ts";
import type { Path, Value } from "../value/value.ts";
import {
  CLOSE,
  type Failure,
  type KubeObject,
  type Simulation,
  type Subject,
  type Traits,
  UNKNOWN_NAME,
  type Unchecked,
} from "./model.ts";
import { type Patch, patchedValues } from "./patch.ts";
import { admissionOf, breaksRule, uncheckedRules } from "./stages/admission.ts";
import { admitted, outsideKindOf } from "./stages/definitions.ts";
import { doubtAboutEvaluation, evaluationOf } from "./stages/evaluation.ts";
import { conflictFailures, type Owner } from "./stages/owners.ts";
import { planOfArguments } from "./stages/planned-change.ts";
import { StoredObjects } from "./stages/stored-objects.ts";
import { unservedAdmission, unservedManifest, withoutBuiltInSchema } from "./stages/unserved.ts";
import { IGNORED, preventedReplacement, updateFailures } from "./stages/update.ts";
import { type Context, knownText, type Target } from "./target.ts";

const UNKNOWN: Unchecked = { code: "manifest-unknown", reason: "The manifest, or its kind, is known only at apply." };
const UNKNOWN_LINES: Unchecked = {
  code: "manifest-unknown",
  reason: "Some lines of the manifest are known only at apply.",
};

/** What the `read` stage makes of a resource's arguments. */
export interface ReadManifest {
  readonly manifest?: Value;
  /** The YAML text that it was read from, if any. */
  readonly text?: Value;
  readonly hasUnknownLines?: boolean;
  readonly failure?: Failure;
}

/** A resource that sends one object. Its kinds differ in how they read it, and in what their provider does to it. */
export abstract class ManifestSubject implements Subject {
  abstract readonly traits: Traits;
  abstract readonly owner: Owner;

  constructor(
    readonly target: Target,
    protected readonly context: Context,
    readonly base?: Subject,
  ) {}

  protected abstract readPatched(patches: readonly Patch[]): ReadManifest;
  protected abstract plan(object?: KubeObject, schema?: KindSchema): Failure[];
  protected abstract admit(
    manifest: Value,
    schemas: Schemas,
    patches: readonly Patch[],
    stored?: StoredObject,
  ): Problem[];

  async simulate(patches: readonly Patch[]): Promise<Simulation> {
    const { resource } = this.target;
    const evaluation = evaluationOf(this.target, patches);
    const { manifest: written, text, hasUnknownLines, failure } = this.readPatched(patches);
    const values = written && patchedValues(written, patches);
    const early = {
      failures: [...evaluation.failures, ...(failure ? [failure] : [])],
      input: { documents: text ? [text] : [], entries: [] },
      identity: resource.address,
      method: "reading the YAML",
    };
    // A patch may change the name, and the resource is still the one that was written.
    const head = written && "entries" in written ? written : values;
    const type = head && typeOf(head);
    if (!values || !head || !type) {
      const refused = values && !hasUnknownLines && !evaluation.unchecked ? noObject(values) : [];
      const failures = [...early.failures, ...this.plan(), ...refused];
      return { ...early, failures, values, isIncomplete: true, unchecked: evaluation.unchecked ?? UNKNOWN };
    }

    const builtIn = Schemas.builtIn(this.target.kubeVersion?.text);
    const sent = typeOf(values) ?? type;
    const definition = isCustom(sent) ? await this.context.definitions.anywhere(sent, this.target) : undefined;
    const schemas = builtIn.withCrds(definition?.body ? [definition.body] : []);
    const object = objectOf(values);
    const stored = definition && (await StoredObjects.of(this.target, this.base)).find(object.body);
    const { problems, late, unchecked } = admitted(object, definition, this.traits.needsKindAtPlan ?? false, (crds) =>
      // Lines that are unknown may hold the field that seems to be missing, or that a rule asks about.
      this.admit(values, builtIn.withCrds(crds), patches, stored).filter(
        ({ code, rule }) => !(hasUnknownLines && (code === "missing-field" || rule)),
      ),
    );
    const { ignoresAChange } = planOfArguments(this.target);
    const refused = problems.filter((problem) => !isGap(problem)).map((problem) => failureOf(problem, object));
    const updates = await updateFailures(this.target, this.base, { objects: [object] });
    return {
      ...early,
      failures: [
        ...early.failures,
        ...this.plan(object, schemas.find(sent.apiVersion, sent.kind)),
        ...unservedManifest(unservedAdmission(object, this.target, this.context, definition)),
        ...refused.map((each) => (ignoresAChange ? { ...each, doubt: IGNORED } : each)),
        ...(late ? [late] : []),
        ...conflictFailures(this.target, [object]),
        ...updates,
        ...preventedReplacement(this.target),
      ],
      values,
      isIncomplete: evaluation.unchecked !== undefined,
      objects: [object],
      unchecked:
        evaluation.unchecked ??
        (definition ? unchecked : withoutBuiltInSchema(sent)) ??
        (hasUnknownLines ? UNKNOWN_LINES : uncheckedRules(problems, object)),
      identity: `${type.kind} ${nameOf(head)}`,
      method: `validating the ${type.kind}`,
      outsideKinds: definition ? [outsideKindOf(sent, definition)] : [],
    };
  }

  async doubt(failure: Failure, { values }: Simulation, knownCause?: Path): Promise<Phrase | undefined> {
    if (failure.evaluation) return doubtAboutEvaluation(failure, knownCause);
    if (failure.kind !== "value" || !values || knownCause || breaksRule(failure)) return undefined;
    // At the top, only a key that is unknown could be the one that is missing.
    const { path, value } = nearestNode(values, failure.path);
    const isCertain =
      path.length === 0 && "entries" in value ? ![...value.entries.keys()].some(hasMarker) : isKnown(value);
    return isCertain ? undefined : say`it may depend on a value that is known only at apply`;
  }

  abstract read(): Value | undefined;

  objectType(): ObjectType | undefined {
    const manifest = this.read();
    return manifest && typeOf(manifest);
  }
}

/** What keeps a manifest from being an object of some kind, if nothing unknown can. */
function noObject(manifest: Value): Failure[] {
  if (!("entries" in manifest)) {
    const problem: Problem = { code: "wrong-type", outcome: "fails", path: [], needs: "a map", shapes: ["map"] };
    const failure = { ...failureOf(problem, objectOf(manifest)), refusal: undefined, hidesMore: true };
    return isKnown(manifest) ? [failure] : [];
  }
  const lacking = ["apiVersion", "kind"].filter((key) => !manifest.entries.has(key));
  if ([...manifest.entries.keys()].some(hasMarker)) return [];
  return lacking.map((key) => failureOf(missingField([key], { type: "string" }), objectOf(manifest)));
}

function failureOf(problem: Problem, object: KubeObject): Failure {
  return {
    ...admissionOf(problem, object),
    kind: "value",
    key: problemKey(problem),
    // A provider that cannot convert a collection never looks inside.
    hidesMore: /^(map-for-object|list-for-tuple|typed-collection)$/.test(problem.code),
    closeness: (node) => (samePath(node.path, problem.path) ? 2 * CLOSE : 0),
  };
}

function typeOf(manifest: Value): ObjectType | undefined {
  const [apiVersion, kind] = ["apiVersion", "kind"].map((key) => knownText(valueAt(manifest, [key])));
  return apiVersion && kind && !hasMarker(`${apiVersion} ${kind}`) ? { apiVersion, kind } : undefined;
}

function nameOf(manifest: Value): string {
  return knownText(valueAt(manifest, ["metadata", "name"])) ?? UNKNOWN_NAME;
}

function objectOf(manifest: Value): KubeObject {
  const body = once(() => toJson(manifest));
  const namespace = valueAt(manifest, ["metadata", "namespace"]);
  return {
    template: "",
    ...(typeOf(manifest) ?? { apiVersion: "", kind: "" }),
    name: nameOf(manifest),
    namespace: namespace && scalarText(namespace),
    get text() {
      return JSON.stringify(body());
    },
    get body() {
      return jsonMap(body());
    },
  };
}
