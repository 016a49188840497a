import { groupBy } from "../../collections.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { jsonAt, jsonText } from "../../value/path.ts";
import type { Json } from "../../value/value.ts";
import { type Item, listAt, nameIn, textsAt } from "./objects.ts";

export const EVERYWHERE = "*";
/** The group of a URL, and that of a role which only the cluster has. Neither can be an API's. */
export const [URL, ROLE] = ["/url", "/role"];

/** One verb on one resource. */
export interface Grant {
  /** A namespace, or `EVERYWHERE`. */
  readonly scope: string;
  readonly group: string;
  readonly resource: string;
  readonly verb: string;
  /** `*` for an object of any name. */
  readonly name: string;
}

/** A subject of a binding, or a role that nothing here binds. */
export interface Holder {
  readonly kind: string;
  readonly name: string;
  readonly isRole: boolean;
  readonly grants: Grant[];
}

/** What RBAC objects allow, by whom they allow it. `others` are roles that other resources make. */
export function holdersIn(items: readonly Item[], others: readonly Item[], ownNamespace: string): Map<string, Holder> {
  const roles = groupBy([...items, ...others].filter(isRole), ({ kind, name }) => `${kind} ${name}`);
  const holders = new Map<string, Holder>();
  let room: number = LIMITS.grantsPerResource;
  const give = (key: string, about: Omit<Holder, "grants">, grants: Iterable<Grant>): void => {
    const holder = holders.get(key) ?? { ...about, grants: [] };
    holders.set(key, holder);
    for (const grant of grants) {
      if (--room < 0) throw new LimitError(`Its roles hold more than ${LIMITS.grantsPerResource} grants`);
      holder.grants.push(grant);
    }
  };

  const unbound = new Set(items.filter(isRole));
  for (const { kind, namespace, body } of items.filter((item) => /^(Cluster)?RoleBinding$/.test(item.kind))) {
    const scope = kind === "RoleBinding" ? namespace : EVERYWHERE;
    const [roleKind, roleName] = [jsonText(jsonAt(body, ["roleRef", "kind"])), nameIn(body.roleRef)];
    const role = roles.get(`${roleKind} ${roleName}`)?.find((each) => each.kind !== "Role" || each.namespace === scope);
    if (role) unbound.delete(role);
    for (const subject of listAt(body, "subjects")) {
      const [type = "", home = ownNamespace] = ["kind", "namespace"].map((key) => jsonText(jsonAt(subject, [key])));
      const key = JSON.stringify([type, nameIn(subject), home === ownNamespace ? "" : home]);
      const isWhole = role && !role.body.aggregationRule;
      const grants = isWhole ? grantsOf(role, scope) : [{ scope, group: ROLE, resource: roleName, verb: "", name: "" }];
      give(key, { kind: type, name: nameIn(subject), isRole: false }, grants);
    }
  }
  for (const role of unbound) {
    const { kind, name, namespace } = role;
    const grants = grantsOf(role, kind === "Role" ? namespace : EVERYWHERE);
    give(JSON.stringify([kind, name, namespace]), { kind, name, isRole: true }, grants);
  }
  return holders;
}

export function isRole({ kind }: { readonly kind: string }): boolean {
  return kind === "Role" || kind === "ClusterRole";
}

function* grantsOf({ body }: Item, scope: string): Generator<Grant> {
  for (const rule of listAt(body, "rules")) {
    const names = textsAt(rule, "resourceNames");
    for (const verb of textsAt(rule, "verbs"))
      for (const [group, resource] of targetsOf(rule))
        for (const name of names.length > 0 ? names : ["*"]) yield { scope, group, resource, verb, name };
  }
}

function* targetsOf(rule: Json): Generator<readonly [group: string, resource: string]> {
  const resources = textsAt(rule, "resources");
  for (const group of resources.length > 0 ? textsAt(rule, "apiGroups") : [])
    for (const resource of resources) yield [group, resource];
  for (const url of textsAt(rule, "nonResourceURLs")) yield [URL, url];
}
