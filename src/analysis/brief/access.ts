import { groupBy } from "../../collections.ts";
import { code, type Phrase, plainText, say } from "../../report/phrase.ts";
import { EVERYWHERE, type Grant, type Holder, ROLE, URL } from "./grants.ts";
import { factsAbout } from "./objects.ts";

/** Each of the cluster's own roles allows all that those before it do. */
const BUILT_IN_ROLES = ["view", "edit", "admin", "cluster-admin"];
/** These are told first, since the brief may be cut. */
const GRAVE = /\*|\b(secrets|exec|escalate|bind|impersonate|cluster-admin)\b/;

/** What each holder may do that it could not before. One with a new name is compared with those that are gone. */
export function widerAccess(before: ReadonlyMap<string, Holder>, after: ReadonlyMap<string, Holder>): Phrase[] {
  const gone = [...before].flatMap(([key, holder]) => (after.has(key) ? [] : holder));
  const ofGone = new Allowance(gone.flatMap(({ grants }) => grants));
  // A role that nothing here binds gives nothing by itself, so only what no role had is news.
  const ofAll = new Allowance([...before.values()].flatMap(({ grants }) => grants));
  const gains = [...after].flatMap(([key, holder]) => {
    const own = before.get(key);
    const had = own ? new Allowance(own.grants) : holder.isRole ? ofAll : ofGone;
    const all = new Allowance(holder.grants);
    const gained = holder.grants.filter((grant) => !had.covers(grant) && !all.coversMore(grant));
    return told(gained).flatMap((fact) => factsAbout(holder, [fact]));
  });
  return gravestFirst(gains, plainText);
}

class Allowance {
  readonly #keys: ReadonlySet<string>;

  constructor(grants: readonly Grant[]) {
    this.#keys = new Set(grants.map(grantKey));
  }

  covers(grant: Grant): boolean {
    return this.#keys.has(grantKey(grant)) || this.coversMore(grant);
  }

  /** Whether it has a grant that allows this and more. */
  coversMore(grant: Grant): boolean {
    return atLeast(grant).some((other) => grantKey(other) !== grantKey(grant) && this.#keys.has(grantKey(other)));
  }
}

function grantKey({ scope, group, resource, verb, name }: Grant): string {
  return `${scope}\n${group}\n${resource}\n${verb}\n${name}`;
}

/** Every grant that allows this one, by the API server's rules for wildcards. */
function atLeast({ scope, group, resource, verb, name }: Grant): Grant[] {
  const role = (each: string) => ({ group: ROLE, resource: each, verb: "", name: "" });
  const [rank, subresource] = [BUILT_IN_ROLES.indexOf(resource), resource.split("/")[1]];
  const groups = group === URL ? [URL] : [group, "*"];
  const resources = [
    resource,
    "*",
    ...(group === URL ? prefixesOf(resource) : subresource ? [`*/${subresource}`] : []),
  ];
  const wider =
    group === ROLE
      ? (rank === -1 ? [resource] : BUILT_IN_ROLES.slice(rank)).map(role)
      : groups.flatMap((group) =>
          resources.flatMap((resource) =>
            [verb, "*"].flatMap((verb) => [name, "*"].map((name) => ({ group, resource, verb, name }))),
          ),
        );
  return [scope, EVERYWHERE].flatMap((scope) => [...wider, role("cluster-admin")].map((each) => ({ ...each, scope })));
}

function prefixesOf(url: string): string[] {
  return Array.from(url.slice(0, 100), (_, at) => `${url.slice(0, at + 1)}*`);
}

function gravestFirst<Each>(items: readonly Each[], textOf: (item: Each) => string): Each[] {
  const isGrave = (item: Each): boolean => GRAVE.test(textOf(item));
  return [...items.filter(isGrave), ...items.filter((item) => !isGrave(item))];
}

/** Resources that gain the same verbs are told together. */
function told(grants: readonly Grant[]): Phrase[] {
  const distinct = (texts: readonly string[]): string => [...new Set(texts)].join(", ");
  const verbsOf = (some: readonly Grant[]): string => distinct(some.map(({ verb }) => verb).sort());
  const byResource = [...groupBy(grants, (grant) => `${reachOf(grant)}\n${labelOf(grant)}`).values()];
  const byVerbs = groupBy(
    gravestFirst(byResource, ([first]) => labelOf(first)),
    (some) => `${reachOf(some[0])}\n${verbsOf(some)}`,
  );
  return [...byVerbs.values()].map((lists) => {
    const [first] = lists[0];
    const some = lists.flat();
    const [labels, reach] = [code(distinct(some.map(labelOf))), reachOf(first)];
    return first.group === ROLE ? say`the role ${labels}${reach}` : say`${code(verbsOf(some))} on ${labels}${reach}`;
  });
}

/** The group is left out, unless it is all that narrows a wildcard. */
function labelOf({ group, resource, name }: Grant): string {
  if (group === URL || group === ROLE) return resource;
  const within = resource.startsWith("*") && group !== "*" ? `.${group || "core"}` : "";
  return `${resource}${within}${name === "*" ? "" : ` (${name})`}`;
}

function reachOf({ scope }: Grant): string {
  return scope === EVERYWHERE ? "" : " in a namespace";
}
