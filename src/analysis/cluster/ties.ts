import type { Cluster, ClusterFacts, Lead } from "../../terraform/clusters/model.ts";
import { isSameState } from "../../terraform/clusters/state.ts";
import { areOtherStages } from "../../terraform/layout/stages.ts";
import { startFolder } from "../../terraform/layout/units.ts";
import type { Connection } from "../../terraform/model.ts";
import { hasMarker } from "../../value/unknown.ts";

/** A cluster, and the root module and environment that make it. */
export interface Made {
  readonly cluster: Cluster;
  readonly by: ClusterFacts;
}

/** The clusters of which a connection reaches one. */
export interface Tie {
  readonly candidates: readonly Made[];
  /** The repository shows that. Otherwise they are only the likeliest. */
  readonly isProven: boolean;
}

/** Whether a cluster is the one that is meant. Undefined where that cannot be told. */
type Test = (made: Made) => boolean | undefined;

const NO_TIE: Tie = { candidates: [], isProven: false };

/** `inRepository` gives the clusters of all root modules, and is asked only if those of `user` do not settle it. */
export async function tieOf(
  connection: Connection,
  user: ClusterFacts,
  inRepository: () => Promise<readonly Made[]>,
): Promise<Tie> {
  const own = user.clusters.map((cluster) => ({ cluster, by: user }));
  const all = user.leads.get(connection) ?? [];
  const leads = all.filter(({ kind }) => kind !== "elsewhere");
  if (leads.length === 0 && all.length > 0) return NO_TIE;
  if (leads.length === 0 && own.length > 0 && !isAlias(connection) && Object.keys(connection.endpoint).length === 0)
    return { candidates: own, isProven: own.some(({ cluster }) => !cluster.mayBeOff) };

  const named = own.filter(({ cluster }) =>
    leads.some((lead) => "address" in lead && lead.address === cluster.address),
  );
  const outward = leads.filter((lead) => lead.kind !== "own");
  if (leads.length > 0 && outward.length === 0) return { candidates: named, isProven: true };

  // Another environment of its own root module has another state, and is applied apart from it.
  const others = (await inRepository()).filter(({ by }) => homeOf(by) !== homeOf(user));
  const tests = outward.length > 0 ? outward.map((lead) => testOf(lead, user)) : [byContext(connection)];
  const ties = tests.map((test) => choose([...own, ...others], test, connection, user));
  return {
    candidates: [...named, ...ties.flatMap(({ candidates }) => candidates)],
    isProven: ties.every(({ isProven }) => isProven),
  };
}

function testOf(lead: Lead, user: ClusterFacts): Test {
  return ({ cluster, by }) => {
    if (lead.kind === "state") return by !== user && lead.state && by.state && isSameState(lead.state, by.state);
    if (lead.kind !== "lookup" || lead.service !== (cluster.service ?? lead.service)) return false;
    if (lead.name === undefined || cluster.name === undefined) return undefined;
    // Only within one evaluation does a marker stand for one value.
    if (by === user && lead.name === cluster.name) return true;
    return hasMarker(lead.name) || hasMarker(cluster.name) ? undefined : lead.name === cluster.name;
  };
}

/** A context is called `NAME`, `arn:...:cluster/NAME`, `gke_PROJECT_ZONE_NAME`, `admin@NAME` or `kind-NAME` by its tool. */
function byContext({ endpoint: { config_context: context } }: Connection): Test {
  return ({ cluster: { name } }) => {
    if (context === undefined || name === undefined || hasMarker(context) || hasMarker(name)) return undefined;
    if (!context.endsWith(name)) return context.includes(name) ? undefined : false;
    return /^$|[/_@]$|^kind-$/.test(context.slice(0, -name.length)) || undefined;
  };
}

function choose(clusters: readonly Made[], test: Test, connection: Connection, user: ClusterFacts): Tie {
  const isOwnStage = ({ by }: Made): boolean => !isOtherStage(by, user);
  const isDependency = ({ by }: Made): boolean => user.dependencies.includes(homeOf(by));
  const matching = clusters.filter((made) => test(made) === true);
  const possible = matching.length > 0 ? matching : clusters.filter((made) => test(made) === undefined);
  const needed = matching.length > 0 || !isAlias(connection) ? possible.filter(isDependency) : [];
  if (needed.length > 0) return { candidates: needed, isProven: true };

  if (matching.length > 0) {
    // One name may be in use in each environment's account.
    const fitting = best(matching, (made) => [made.by === user, isOwnStage(made), isSameEnvironment(made.by, user)]);
    const isProven =
      fitting.every(isOwnStage) && new Set(fitting.map(({ cluster }) => cluster.version?.text)).size === 1;
    return { candidates: isProven ? fitting : nearest(fitting, user), isProven };
  }
  const mentioned = possible.filter(({ cluster }) => mentions(connection, cluster));
  const usual = possible.filter((made) => (made.by === user || user.isDeployed()) && isOwnStage(made));
  const likely = mentioned.length > 0 || isAlias(connection) ? mentioned : usual;
  return { candidates: nearest(likely, user), isProven: false };
}

function nearest(clusters: readonly Made[], user: ClusterFacts): Made[] {
  const folders = homeOf(user).split("/");
  return best(clusters, ({ by }) => {
    const shared = homeOf(by)
      .split("/")
      .findIndex((name, at) => name !== folders[at]);
    return [by === user, shared === -1 ? homeOf(by).split("/").length : shared, isSameEnvironment(by, user)];
  });
}

/** Those that rank highest by the first mark, then by the next. */
function best(clusters: readonly Made[], marksOf: (made: Made) => (number | boolean)[]): Made[] {
  let ranked = clusters.map((made) => ({ made, marks: marksOf(made).map(Number) }));
  for (const at of ranked[0]?.marks.keys() ?? []) {
    const top = ranked.reduce((most, { marks }) => Math.max(most, marks[at] ?? 0), 0);
    ranked = ranked.filter(({ marks }) => marks[at] === top);
  }
  return ranked.map(({ made }) => made);
}

/** As in `~/.kube/config-NAME`. */
function mentions({ endpoint }: Connection, { name }: Cluster): boolean {
  const texts = [endpoint.config_context, endpoint.config_path];
  return texts.some((text) => name && text?.endsWith(name) && /(^|\W|_)$/.test(text.slice(0, -name.length)));
}

/** A second configuration of a provider is there to reach a second cluster. */
function isAlias({ name }: Connection): boolean {
  return name !== "" && !name.endsWith(".");
}

/** Where Terraform or Terragrunt is started. */
function homeOf({ folder, environment }: ClusterFacts): string {
  return startFolder(folder, environment);
}

function isOtherStage(a: ClusterFacts, b: ClusterFacts): boolean {
  const nameOf = (facts: ClusterFacts) =>
    [homeOf(facts), facts.environment.name, facts.environment.workspace].join("/");
  return areOtherStages(nameOf(a), nameOf(b));
}

function isSameEnvironment(a: ClusterFacts, b: ClusterFacts): boolean {
  return a.environment.name !== "" && a.environment.name === b.environment.name;
}
