import { placeOf } from "../../edits/journey.ts";
import { isRemote } from "../../workspace/mount.ts";
import { homeOf } from "../occurrence.ts";
import type { Deployment } from "../revision.ts";
import type { State } from "./departures.ts";
import type { Departures, LostNamespace } from "./destruction.ts";

/** What a plan destroys. No code of the base is at hand, so each line is the nearest that the head still has. */
export function departuresInPlan({ was, is }: State): Departures {
  return {
    async of(before, successor) {
      const { isDeclared } =
        is.prior?.resources.find(({ planned }) => planned.address === before.resource.address) ?? {};
      if (successor && !isDeclared) return { is, route: "renamed", span: homeOf(successor) };
      return { is, route: isDeclared ? "switched-off" : "deleted", span: homeOf(before) };
    },
    ofNamespaces: async () => lostNamespaces(was, is),
    homeOf: async () => was,
  };
}

function lostNamespaces(was: Deployment, is: Deployment): LostNamespace[] {
  return (is.prior?.lostNamespaces ?? []).map(({ address, name, span, isDeclared }) => {
    const kept = is.namedObjects.find((object) => object.address === address);
    const value = kept?.metadata.get("name")?.value;
    const line = value && placeOf(value);
    const route = kept ? "replaced" : isDeclared ? "switched-off" : "deleted";
    return {
      was,
      is,
      name,
      connection: kept?.connection.name ?? "",
      route,
      span: line && !isRemote(line.file) ? line : span,
    };
  });
}
