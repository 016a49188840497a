import { isDeepStrictEqual } from "node:util";
import type { CrdDocument } from "../../helm/crd-files.ts";
import { CRD } from "../../kubernetes/names.ts";
import { nameOf } from "../../kubernetes/object-keys.ts";
import { code, type Phrase, say } from "../../report/phrase.ts";
import { jsonAt } from "../../value/path.ts";
import type { JsonObject } from "../../value/value.ts";

interface Crds {
  readonly shipped: readonly CrdDocument[];
  readonly objects: readonly JsonObject[];
}

/** `isInstall`: Helm creates those in crds/ that the cluster lacks. It changes and deletes none of them, ever. */
export function crdsLeftBehind(was: Crds, is: Crds, isInstall: boolean): Phrase[] {
  const [old, now] = [renderedIn(was), renderedIn(is)];
  const [had, has] = [byName(was), byName(is)];
  const [stale, missing]: [string[], string[]] = [[], []];
  for (const [name, crd] of has) {
    const earlier = had.get(name);
    if (earlier && earlier !== crd && !isDeepStrictEqual(earlier.body()?.spec, crd.body()?.spec)) stale.push(name);
    if (!earlier && !isInstall && !old.has(name)) missing.push(name);
  }
  const kept = [...old].flatMap(([name, crd]) =>
    jsonAt(crd, ["metadata", "annotations", "helm.sh/resource-policy"]) === "keep" ||
    jsonAt(crd, ["metadata", "annotations", "helm.sh/hook"])
      ? name
      : [],
  );
  const staying = [...had.keys(), ...kept].filter((name) => !has.has(name) && !now.has(name));
  return [
    ...countedKinds(stale, say`changed in ${code("crds/")}, which Helm never upgrades`),
    ...countedKinds(missing, say`new in ${code("crds/")}, which an upgrade does not install`),
    ...countedKinds(staying, say`taken away, but left in the cluster`),
  ];
}

function byName({ shipped }: Crds): Map<string, CrdDocument> {
  return new Map(shipped.map((crd) => [`${crd.kind}.${crd.group}`, crd]));
}

function renderedIn({ objects }: Crds): Map<string, JsonObject> {
  const idOf = (crd: JsonObject): string => {
    const [kind, group] = [jsonAt(crd, ["spec", "names", "kind"]), jsonAt(crd, ["spec", "group"])];
    return kind ? `${kind}.${group}` : nameOf(crd);
  };
  return new Map(objects.filter(({ kind }) => kind === CRD).map((crd) => [idOf(crd), crd]));
}

function countedKinds(names: readonly string[], what: Phrase): Phrase[] {
  const kinds = names.map((name) => name.split(".")[0]).sort();
  return names.length > 0 ? [say`${String(names.length)} ${what}: ${code(kinds.join(", "))}`] : [];
}
