import { diagnosesOfLoss } from "../../diagnose/losses.ts";
import { code, say } from "../../report/phrase.ts";
import { openResource } from "../../resources/registry.ts";
import { type Loss, lossesInWords, lostByDestroying, type Route } from "../../resources/stages/losses.ts";
import { isSet, type Target } from "../../resources/target.ts";
import { object, written } from "../../value/build.ts";
import { excerpt } from "../../value/excerpt.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import { withoutKeys } from "../change/addresses.ts";
import { chainOf } from "../change/blocks.ts";
import type { Pair, Reach } from "../change/reach.ts";
import { addressOf } from "../gate.ts";
import { byLine, homeOf, type Occurrence } from "../occurrence.ts";
import type { AnalysisRequest, Base } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { DepartureLines } from "./departure-line.ts";
import { isDestroyed, type State, statesOf } from "./departures.ts";
import { lostNamespaces } from "./namespaces.ts";
import { raceAt } from "./renames.ts";
import { Storage } from "./storage.ts";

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
  { pairs: reached, places }: Pick<Reach, "pairs" | "places">,
  inScope: (target: Target) => boolean,
  found: readonly Occurrence[],
  request: AnalysisRequest,
  old: Revision,
  head: Revision,
): Promise<Destruction> {
  const pairs = reached.filter(({ before, after }) => {
    const sides = after?.resource.enabled === "off" ? [after, before] : [after ?? before];
    return sides.some((side) => side && inScope(side));
  });
  const { base } = request;
  if (!base) return { pairs, occurrences: found, destroyed: new Set(), losses: new Map() };
  const stateOf = statesOf(request, base, old, head);
  const storage = new Storage(old);
  const all = [...found];
  const destroyed = new Set<Target>();
  for (const { before, after } of pairs) {
    if (!before || before.resource.enabled === "off" || (after && after.resource.enabled !== "off")) continue;
    const state = await stateOf(before);
    const standing = state?.is.targets.map(({ resource }) => resource) ?? [];
    if (!state || isSet(before.resource, "apply_only") || !isDestroyed(before.resource, state, standing)) continue;
    destroyed.add(before);
    const losses = lostByDestroying((await storage.objectsOf(before)) ?? [], before);
    const successor = pairs.find(({ predecessor }) => predecessor === before)?.after;
    const { route, span } = departureOf(before, successor, state, base);
    if (losses.length > 0) all.push(...occurrencesAt(span, before, losses, route, state.is, old));
    else if (route === "renamed" && successor && span) all.push(...raceAt(span, before, successor, head));
  }
  for (const { loss, holder, route, span, is } of await lostNamespaces(places, storage, base, head)) {
    if (!inScope(holder)) continue;
    all.push(...occurrencesAt(span, holder, [loss], route, is, old));
    const after = is.targets.find(({ resource }) => resource.address === holder.resource.address);
    // The brief tells of the loss at the resource that had the claim, which the change need not reach.
    if (!pairs.some(({ before }) => before === holder)) pairs.push({ before: holder, after });
  }

  const told = new Set(all.flatMap(({ diagnosis }) => diagnosis.losses?.map(keyOf) ?? []));
  const losses = new Map<Target, Loss[]>();
  const occurrences: Occurrence[] = [];
  for (const occurrence of all) {
    const { diagnosis, target } = occurrence;
    const before = target.base?.target;
    const home = diagnosis.losses && before && (await stateOf(before))?.was;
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

function departureOf(
  before: Target,
  successor: Target | undefined,
  state: State,
  { changes }: Base,
): { route: Route; span: Span | undefined } {
  const lines = new DepartureLines(state, changes);
  const twin = state.is.targets.find(
    ({ resource }) => withoutKeys(resource.address) === withoutKeys(before.resource.address),
  );
  if (twin) return { route: "switched-off", span: lines.ofInstance(before.resource, twin.resource) ?? homeOf(twin) };
  if (successor?.files !== state.is.files) return { route: "deleted", span: lines.ofBlock(before.resource) };
  const old = chainOf(before.resource);
  const header = chainOf(successor.resource).find(
    ({ labels }, at) => String(labels) !== String(old[at]?.labels),
  )?.header;
  return { route: "renamed", span: header && !isRemote(header.file) ? header : homeOf(successor) };
}

/**
 * The head has no resource to carry the finding, so an empty one stands at the line in its place. Its base is the one
 * that goes, which is how the gate learns of that one's secrets.
 */
function occurrencesAt(
  line: Span | undefined,
  before: Target,
  losses: readonly Loss[],
  route: Route,
  { files, parsed, root }: Deployment,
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
  const doubt = enabled === "unknown" ? say`the base may have ${code(address)} switched off` : undefined;
  const diagnoses = diagnosesOfLoss(losses, route, { kind: "template", span }, about, doubt);
  const diagnosed = {
    diagnoses,
    identity: withoutKeys(address),
    method: "comparing the code with the base's",
    isOfChange: true,
  };
  return diagnoses.map((diagnosis) => ({ target, diagnosed, diagnosis }));
}
