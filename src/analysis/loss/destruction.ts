import { diagnosesOfLoss } from "../../diagnose/losses.ts";
import { code, say } from "../../report/phrase.ts";
import { openResource } from "../../resources/registry.ts";
import { type Loss, lossesInWords, lostByDestroying, type Route } from "../../resources/stages/losses.ts";
import { isSet, type Target } from "../../resources/target.ts";
import { object, written } from "../../value/build.ts";
import { excerpt } from "../../value/excerpt.ts";
import type { Span } from "../../workspace/span.ts";
import type { Pair } from "../change/reach.ts";
import { byLine, type Occurrence } from "../occurrence.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Deployment, Revision } from "../revision.ts";
import { occurrencesOfChange } from "./departures.ts";
import { raceAt } from "./renames.ts";
import { Storage } from "./storage.ts";

/** How something of the base goes. */
export interface Departure {
  readonly route: Route;
  /** The line of the head that takes it away. */
  readonly span: Span | undefined;
  readonly is: Deployment;
}

/** A `kubernetes_namespace` that is destroyed or replaced. */
export interface LostNamespace extends Departure {
  readonly name: string;
  readonly connection: string;
  readonly was: Deployment;
}

/** Tells what Terraform destroys: from the code of two revisions, or from a plan. */
export interface Departures {
  /** For a resource that the head lacks. Undefined if it is not destroyed. */
  of(before: Target, successor: Target | undefined): Promise<Departure | undefined>;
  ofNamespaces(): Promise<LostNamespace[]>;
  /** All that its state held before the change. */
  homeOf(before: Target): Promise<Deployment | undefined>;
}

/** What a change destroys. */
export interface Destruction {
  /** Those that were asked about, with those that go off in only some environments, and so are not checked there. */
  readonly pairs: readonly Pair[];
  /** All of them: those of a loss only as far as data really goes, and one more for each resource that takes some. */
  readonly occurrences: readonly Occurrence[];
  /** The base's resources that are gone or off, and whose objects Terraform deletes. */
  readonly destroyed: ReadonlySet<Target>;
  /** By the resource of the base that had them. */
  readonly losses: ReadonlyMap<Target, readonly Loss[]>;
}

/** A search sees one resource that stays. This adds those that go, and what the rest of the cluster says of a loss. */
export async function destructionBy(
  reached: readonly Pair[],
  inScope: (target: Target) => boolean,
  found: readonly Occurrence[],
  departures: Departures | undefined,
  old: Revision,
  head: Revision,
): Promise<Destruction> {
  const pairs = reached.filter(({ before, after }) => {
    const sides = after?.resource.enabled === "off" ? [after, before] : [after ?? before];
    return sides.some((side) => side && inScope(side));
  });
  if (!departures) return { pairs, occurrences: found, destroyed: new Set(), losses: new Map() };
  const storage = new Storage(old);
  const all = [...found];
  const destroyed = new Set<Target>();
  for (const { before, after } of pairs) {
    if (!before || before.resource.enabled === "off" || (after && after.resource.enabled !== "off")) continue;
    const successor = pairs.find(({ predecessor }) => predecessor === before)?.after;
    const departure = isSet(before.resource, "apply_only") ? undefined : await departures.of(before, successor);
    if (!departure) continue;
    destroyed.add(before);
    const losses = lostByDestroying((await storage.objectsOf(before)) ?? [], before);
    const { route, span } = departure;
    if (losses.length > 0) all.push(...occurrencesAt(departure, before, losses, old));
    else if (route === "renamed" && successor && span) all.push(...raceAt(span, before, successor, head));
  }
  for (const { name, connection, was, ...departure } of await departures.ofNamespaces()) {
    const [claim] = await storage.claimsIn(name, was, connection);
    const holder = was.targets.find((target) => addressOf(target) === claim?.holder);
    if (!holder || !inScope(holder)) continue;
    all.push(...occurrencesAt(departure, holder, [{ kind: "Namespace", name, namespace: "" }], old));
    const after = departure.is.targets.find(({ resource }) => resource.address === holder.resource.address);
    // The brief tells of the loss at the resource that had the claim, which the change need not reach.
    if (!pairs.some(({ before }) => before === holder)) pairs.push({ before: holder, after });
  }

  const told = new Set(all.flatMap(({ diagnosis }) => diagnosis.losses?.map(keyOf) ?? []));
  const losses = new Map<Target, Loss[]>();
  const occurrences: Occurrence[] = [];
  for (const occurrence of all) {
    const { diagnosis, target } = occurrence;
    const before = target.base?.target;
    const home = diagnosis.losses && before && (await departures.homeOf(before));
    if (!diagnosis.losses || !before || !home) {
      occurrences.push(occurrence);
      continue;
    }
    const real = await realLosses(diagnosis.losses, before, home, storage, told);
    if (real.length === 0) continue;
    losses.set(before, [...(losses.get(before) ?? []), ...real]);
    const hypothesis = { ...diagnosis.hypothesis, cause: say`the apply deletes ${lossesInWords(real)}` };
    occurrences.push({ ...occurrence, diagnosis: { ...diagnosis, hypothesis, losses: real } });
  }
  return { pairs, occurrences: withNeighbours(occurrences), destroyed, losses };
}

/** A finding has the words of the first occurrence on its line, so those must tell of the others. */
function withNeighbours(occurrences: readonly Occurrence[]): Occurrence[] {
  const groups = byLine(occurrences.filter(({ diagnosis }) => diagnosis.losses));
  const worded = new Map(
    groups.map(([first, ...rest]) => {
      const own = addressOf(first.target);
      const others = [...new Set(rest.map(({ target }) => addressOf(target)))].filter((address) => address !== own);
      const { diagnosis } = first;
      const cause = say`${diagnosis.hypothesis.cause}; and likewise for ${excerpt(others.join(", "))}`;
      const hypothesis = others.length > 0 ? { ...diagnosis.hypothesis, cause } : diagnosis.hypothesis;
      return [first, { ...first, diagnosis: { ...diagnosis, hypothesis } }];
    }),
  );
  return occurrences.map((occurrence) => worded.get(occurrence) ?? occurrence);
}

function keyOf({ kind, name, namespace }: Loss): string {
  return JSON.stringify([kind, name, namespace]);
}

/** A Namespace counts for the claims in it that no other finding tells of. */
async function realLosses(
  losses: readonly Loss[],
  { resource }: Target,
  home: Deployment,
  storage: Storage,
  told: ReadonlySet<string>,
): Promise<Loss[]> {
  const real: Loss[] = [];
  for (const loss of losses) {
    const held = loss.kind === "Namespace" && (await storage.claimsIn(loss.name, home, resource.connection.name));
    for (const each of held ? held.filter((claim) => !told.has(keyOf(claim))) : [loss]) {
      if (await storage.retains(each, home)) continue;
      real.push({ ...loss, holder: each.holder });
      break;
    }
  }
  return real;
}

/**
 * The head has no resource to carry the finding, so an empty one stands at the line in its place. Its base is the one
 * that goes, which is how the gate learns of that one's secrets.
 */
function occurrencesAt(
  { span: line, route, is: { files, parsed, root } }: Departure,
  before: Target,
  losses: readonly Loss[],
  { context }: Revision,
): Occurrence[] {
  const span = line ?? { file: before.resource.block.span.file, start: 0, end: 0 };
  const address = addressOf(before);
  const { type, rootFolder, connection, enabled, block } = before.resource;
  const resource = {
    ...{ type, rootFolder, connection, address, enabled: "off" as const },
    ...{ keys: [], calls: [], arguments: new Map(), blocks: [] },
    block: { ...block, span, header: span, body: { span, attributes: [], blocks: [] } },
  };
  const target = { ...before, resource, files, parsed, root: root.folder, base: { target: before, context } };
  const { traits } = openResource(before, context);
  const about = { files, resource, traits, root: object([], written(span)) };
  const doubt = enabled === "unknown" ? say`the base may have ${code(address)} switched off` : before.planned?.doubt;
  const diagnoses = diagnosesOfLoss(losses, route, { kind: "template", span }, about, doubt);
  return occurrencesOfChange(diagnoses, before, target);
}
