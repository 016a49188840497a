import { minorOf } from "../../built-in-apis.ts";
import type { StoredObject } from "../../kubernetes/api-server/custom-resource.ts";
import { CRD, groupOf } from "../../kubernetes/names.ts";
import { jsonAt } from "../../value/path.ts";
import type { JsonObject } from "../../value/value.ts";
import type { KubeObject, Simulation, Subject } from "../model.ts";
import type { Target } from "../target.ts";
import { deployedBase, isUpdate } from "./update.ts";

const FIRST_MINOR_THAT_RATCHETS = 30;

/** What the base has left in the cluster, for the rules of a CRD that compare an object with it. */
export class StoredObjects {
  readonly #byIdentity: ReadonlyMap<string, KubeObject>;
  readonly #ratchets: boolean;

  private constructor(
    { kubeVersion }: Target,
    readonly base: Simulation | undefined,
  ) {
    // An object that the server refuses was never stored, and Helm makes a hook anew each time.
    const refusals = base?.failures.filter(({ stage, isSilent, doubt }) => stage === "admit" && !isSilent && !doubt);
    const isRefused = (object: KubeObject) =>
      refusals?.some((failure) => failure.kind !== "field" || failure.object.text === object.text);
    const stored = base?.objects?.filter(
      (object) => object.kind !== CRD && !object.hooks?.length && !isRefused(object),
    );
    this.#byIdentity = new Map(stored?.map((object) => [identityOf(object.body), object]));
    this.#ratchets = (minorOf(kubeVersion?.text) ?? Number.POSITIVE_INFINITY) >= FIRST_MINOR_THAT_RATCHETS;
  }

  static async of(target: Target, base: Subject | undefined): Promise<StoredObjects> {
    return new StoredObjects(target, isUpdate(target) ? await deployedBase(base) : undefined);
  }

  find(body: JsonObject): (StoredObject & Pick<KubeObject, "template">) | undefined {
    const object = this.#byIdentity.get(identityOf(body));
    if (!object) return undefined;
    const isWhole =
      !this.base?.isIncomplete && !/^(manifest|values)-unknown$|^post-/.test(this.base?.unchecked?.code ?? "");
    // A webhook may convert it from one version to the other.
    const isExact = isWhole && object.body.apiVersion === body.apiVersion;
    return { body: object.body, template: object.template, isExact, ratchets: this.#ratchets };
  }
}

function identityOf(body: JsonObject): string {
  const [name, namespace] = ["name", "namespace"].map((key) => jsonAt(body, ["metadata", key]));
  return JSON.stringify([groupOf(String(body.apiVersion)), body.kind, name, namespace]);
}
