import { oncePer } from "../../memo.ts";
import type { Value } from "../../value/value.ts";
import { HelmRelease } from "../helm-release/release.ts";
import type { ResourceKind, Sequel, Subject } from "../model.ts";
import type { Context } from "../target.ts";
import { helmSourcesOf } from "./sources.ts";
import { Sync } from "./sync.ts";
import { syncTarget } from "./target.ts";

/** Gives a kind of manifest a sequel for each Helm source of an Application. The manifest is checked as any other. */
export function withApplications(kind: ResourceKind): ResourceKind {
  return {
    ...kind,
    open(target, context, base) {
      const subject = kind.open(target, context, base);
      const syncs = oncePer((manifest: Value) => syncsOf(manifest, subject, context));
      const sequels: Subject["sequels"] = (patched) => {
        const manifest = patched ?? (subject.objectType?.()?.kind === "Application" ? subject.read() : undefined);
        return manifest ? syncs(manifest) : [];
      };
      return Object.assign(subject, { sequels });
    },
  };
}

function syncsOf(manifest: Value, subject: Subject, context: Context): Sequel[] {
  const sources = helmSourcesOf(manifest, subject.traits);
  const earlier = sources.length > 0 ? [...(subject.base?.sequels?.() ?? [])] : [];
  return sources.map((source) => {
    const at = earlier.findIndex(({ name }) => name === source.name);
    const [base] = at === -1 ? [] : earlier.splice(at, 1);
    const target = syncTarget(source, subject.target, base?.subject.target);
    return {
      name: source.name,
      reads: source.valuePaths,
      subject: new HelmRelease(target, context, base?.subject, new Sync(source, target, base?.subject)),
    };
  });
}
