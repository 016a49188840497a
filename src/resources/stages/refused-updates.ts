import { CRD } from "../../kubernetes/names.ts";
import { nameOf } from "../../kubernetes/object-keys.ts";
import { builtInKind } from "../../kubernetes/schema/table.ts";
import { immutableChanges } from "../../kubernetes/update/immutable.ts";
import { unpatchableEntries } from "../../kubernetes/update/repeated-entries.ts";
import { leftoverStrategy } from "../../kubernetes/update/workloads.ts";
import { say } from "../../report/phrase.ts";
import { jsonAt } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Path } from "../../value/value.ts";
import type { Failure, KubeObject } from "../model.ts";

/** How a kind of resource sends an update, and what it knows of where a field comes from. */
export interface Sending {
  /** A three-way patch, a server-side apply, or the whole object. */
  readonly by: "patch" | "apply" | "replacement";
  readonly release?: { readonly name: string; readonly namespace: string };
  readonly about: (object: KubeObject, path: Path, was: KubeObject) => Pick<Failure, "doubt" | "source">;
}

/** The lines of a CRD that hold all that an update cannot change. The schemas lie deeper. */
const OUTLINE = /^[ -]{0,8}(scope|name|names|kind|storage|versions):.*$/gm;

export function refusedUpdates(
  before: readonly KubeObject[],
  after: readonly KubeObject[],
  sending: Sending,
): Failure[] {
  const beside = (kind: string, name: string) => after.find((each) => each.kind === kind && each.name === name)?.body;
  const texts = new Set(before.map(({ text }) => text));
  const changed = after.filter(({ text }) => !texts.has(text));
  return keptObjects(before, changed, sending.release).flatMap(({ was, object, identity }) => {
    // CRDs are most of a large render, so they are parsed only if need be.
    const outline = object.kind === CRD ? object.text.match(OUTLINE)?.join() : undefined;
    if (outline && outline === was.text.match(OUTLINE)?.join()) return [];
    const failureAt = (path: Path, at: Path) =>
      ({
        kind: "immutable",
        stage: "update",
        key: `update ${identity} ${path}`,
        path,
        object,
        ...sending.about(object, at, was),
      }) as const;
    const by = builtInKind(String(object.body.apiVersion), object.kind) ? sending.by : "replacement";
    const refusals = [
      ...immutableChanges(was.body, object.body, beside),
      ...(by === "replacement" ? [] : leftoverStrategy(was.body, object.body, by)),
    ];
    const immutable = refusals.map(({ path, at, needs, doubt }): Failure => {
      const failure = failureAt(path, at);
      const refusal = needs ? { label: "Kubernetes needs", text: [needs] } : undefined;
      return { ...failure, refusal, doubt: doubt ?? failure.doubt };
    });
    const entries = by === "patch" ? unpatchableEntries(was.body.spec, object.body.spec, ["spec"]) : [];
    const repeated = entries.map(({ path, isCertain }): Failure => {
      const failure = failureAt(path.slice(0, -2), path);
      const doubt = isCertain ? failure.doubt : say`the patch depends on the list as the cluster holds it`;
      return { ...failure, path, isRepeat: true, doubt };
    });
    return [...immutable, ...repeated];
  });
}

/** The objects that were there before. Helm makes a hook anew each time, and a Job is named for an unknown to the same end. */
export function keptObjects(before: readonly KubeObject[], after: readonly KubeObject[], release?: Sending["release"]) {
  const names = new Set(after.map(({ kind, name }) => `${kind} ${name}`));
  const identityOf = (object: KubeObject): string => {
    const place = object.kind === CRD ? undefined : jsonAt(object.body, ["metadata", "namespace"]);
    return JSON.stringify([object.kind, object.name, place || release?.namespace]);
  };
  const isPerRun = ({ kind, body }: KubeObject): boolean =>
    kind === "Job" && hasMarker(nameOf(body).replaceAll(release?.name ?? "", ""));
  const lasts = (object: KubeObject): boolean =>
    !object.hooks?.length && names.has(`${object.kind} ${object.name}`) && !isPerRun(object);
  const old = new Map(before.filter(lasts).map((object) => [identityOf(object), object]));
  return after.filter(lasts).flatMap((object) => {
    const identity = identityOf(object);
    const was = old.get(identity);
    return was ? [{ was, object, identity }] : [];
  });
}
