import { unlessPastLimit } from "../../limits.ts";
import { oncePer } from "../../memo.ts";
import { type KubeObject, uncheckedAfter } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import { CLAIM, dataIn, type Loss } from "../../resources/stages/losses.ts";
import { destinationOf } from "../../resources/stages/owners.ts";
import type { Target } from "../../resources/target.ts";
import { canonical, unmarked } from "../../value/canonical.ts";
import { jsonAt, jsonText } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { JsonObject } from "../../value/value.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Deployment, Revision } from "../revision.ts";

const STORES = /\b(StorageClass|PersistentVolume)\b/;
const DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";

/** What the base has put in a cluster, as far as it decides whether a deletion loses data. It is read only for one. */
export class Storage {
  constructor(readonly old: Revision) {}

  /** What a resource of the base deploys. Undefined if that cannot be told. */
  readonly objectsOf = oncePer(async (target: Target): Promise<readonly KubeObject[] | undefined> => {
    try {
      const subject = openResource(target, this.old.context);
      return subject.owner ? (await subject.simulate([])).objects : [];
    } catch (error) {
      uncheckedAfter(error);
      return undefined;
    }
  });

  /** Whether a claim's volume outlives it. A volume takes its policy from its class when it is made, so the base's counts. */
  async retains({ kind, storageClass, volume }: Loss, home: Deployment): Promise<boolean> {
    if (kind !== CLAIM && kind !== "StatefulSet") return false;
    const named = async (wanted: string, name: string): Promise<JsonObject[]> => {
      const isIt = (store: JsonObject) => store.kind === wanted && jsonAt(store, ["metadata", "name"]) === name;
      const own = (await this.#storesIn(home)).filter(isIt);
      if (own.length > 0 || hasMarker(name)) return own;
      return (await Promise.all((await this.old.everyDeployment()).map(this.#storesIn))).flat().filter(isIt);
    };
    const [bound] = volume ? await named("PersistentVolume", volume) : [];
    // A volume that is made by hand is retained, unless it says otherwise.
    if (bound) return jsonAt(bound, ["spec", "persistentVolumeReclaimPolicy"]) !== "Delete";
    const classes =
      storageClass === undefined
        ? (await this.#storesIn(home)).filter(isDefaultClass)
        : await named("StorageClass", storageClass);
    return classes.length > 0 && classes.every(({ reclaimPolicy }) => reclaimPolicy === "Retain");
  }

  /** The claims in a namespace, also those that Helm or a StatefulSet would keep. */
  async claimsIn(namespace: string, home: Deployment, connection: string): Promise<Loss[]> {
    const claims: Loss[] = [];
    for (const target of home.targets) {
      const { enabled, connection: own } = target.resource;
      if (enabled === "off" || own.name !== connection) continue;
      if (
        destinationOf(target).namespace !== namespace &&
        !this.#writtenIn(target).includes(JSON.stringify(unmarked(namespace)))
      )
        continue;
      const held = dataIn((await this.objectsOf(target)) ?? [], target).filter((each) => each.namespace === namespace);
      claims.push(...held.map((claim) => ({ ...claim, holder: addressOf(target) })));
    }
    return claims;
  }

  /** Its StorageClasses and PersistentVolumes. Only a release that may make one is rendered. */
  readonly #storesIn = oncePer(async ({ targets }: Deployment): Promise<JsonObject[]> => {
    const stores: JsonObject[] = [];
    for (const target of targets.filter(({ resource }) => resource.enabled !== "off")) {
      if (!(await this.#mayStore(target).catch((error) => !uncheckedAfter(error)))) continue;
      stores.push(
        ...((await this.objectsOf(target)) ?? []).flatMap(({ kind, body }) => (STORES.test(kind) ? [body] : [])),
      );
    }
    return stores;
  });

  async #mayStore(target: Target): Promise<boolean> {
    const subject = openResource(target, this.old.context);
    if (subject.objectType) return STORES.test(subject.objectType()?.kind ?? "");
    if (this.#writtenIn(target).includes("Retain")) return true;
    const chart = subject.localChart && (await subject.chart?.());
    return [...(chart?.templates().values() ?? [])].some((text) => STORES.test(text));
  }

  #writtenIn(target: Target): string {
    const values = unlessPastLimit(() => openResource(target, this.old.context).read());
    return values ? canonical(values) : "";
  }
}

function isDefaultClass(store: JsonObject): boolean {
  return jsonText(jsonAt(store, ["metadata", "annotations", DEFAULT_CLASS])) === "true";
}
