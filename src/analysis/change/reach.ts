import { codeDigestOf } from "../../resources/inputs.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import type { NamedObject } from "../../terraform/model.ts";
import { holdersOf, marksOf } from "../cluster/rivals.ts";
import { branchesOf } from "../inputs/branches.ts";
import { withOpenDefaults } from "../inputs/unset.ts";
import type { Deployment, Revision } from "../revision.ts";
import { formerAddresses } from "./addresses.ts";
import { withChangedCrd } from "./changed-crds.ts";
import type { Footprint } from "./footprint.ts";
import { bothBy, matchUp } from "./match-up.ts";
import { harmedByVersion } from "./other-version.ts";
import { type Place, type PlacePair, pairedPlaces } from "./places.ts";
import { type PlacedPair, predecessorsIn } from "./predecessors.ts";

/** One entry of a state that a change reaches, before and after. One side is absent if it was added or removed. */
export interface Pair {
  readonly before?: Target;
  readonly after?: Target;
  /** What `after` was in the base. That is not `before` where its code has moved and its state has not. */
  readonly predecessor?: Target;
}

export interface Reach {
  readonly pairs: readonly Pair[];
  /** Those whose name the base's root module did not hold. */
  readonly addedObjects: ReadonlySet<NamedObject>;
  /** Those whose evaluation may differ. */
  readonly places: readonly PlacePair[];
}

/** The resources whose inputs, local chart or CRD differ from the base's, and those whose object a new one also makes. */
export async function reachedBy(footprint: Footprint): Promise<Reach> {
  const { base, head, old } = footprint;

  const suspects: PlacePair[] = [];
  const homes = new Map<Target, PlacePair>();
  for (const places of await pairedPlaces(base, head, old)) {
    const deployment = await deploymentAt(places.after, head);
    for (const target of deployment?.targets ?? []) homes.set(target, places);
    if (!deployment || !hasSameFiles(places) || (await footprint.mayDiffer(deployment))) suspects.push(places);
    else if (await footprint.hasOtherVersion(deployment)) suspects.push(places);
  }
  const pairsIn = async (some: readonly PlacePair[]): Promise<PlacedPair[]> =>
    (await Promise.all(some.map((places) => paired(places, old, head)))).flat();

  const direct: PlacedPair[] = [];
  const same: PlacedPair[] = [];
  for (const pair of await pairsIn(suspects)) ((await differs(pair, old, head, footprint)) ? direct : same).push(pair);
  direct.push(...(await harmedByVersion(same, old.context, head.context)));
  const reached = new Set(direct.map(({ after }) => after));
  const others = [...homes.keys()].filter((target) => !reached.has(target));
  const affected = new Set(await withChangedCrd(others, direct, footprint.changed, old, head));
  const addedObjects = new Set<NamedObject>();
  for (const places of suspects) {
    const added = await addedAt(places, old, head);
    const beside = others.filter((target) => homes.get(target) === places);
    for (const object of added) addedObjects.add(object);
    for (const holder of await holdersOf(added, beside, head.context)) affected.add(holder);
  }
  const indirect = await pairsIn([...new Set([...affected].flatMap((target) => homes.get(target) ?? []))]);

  const pairs = [...direct, ...indirect.filter(({ after }) => after && affected.has(after))];
  const predecessors = predecessorsIn(pairs, old, head);
  return {
    pairs: pairs.map(({ before, after }) => ({ before, after, predecessor: after && predecessors.get(after) })),
    addedObjects,
    places: suspects,
  };
}

async function addedAt({ before, after }: PlacePair, old: Revision, head: Revision): Promise<NamedObject[]> {
  const [was, is] = await Promise.all([deploymentAt(before, old), deploymentAt(after, head)]);
  const held = new Set(was?.namedObjects.map((object) => String(marksOf(object))));
  return is?.namedObjects.filter((object) => !held.has(String(marksOf(object)))) ?? [];
}

function deploymentAt(place: Place | undefined, revision: Revision): Promise<Deployment> | undefined {
  return place && revision.deployment(place.root, place.environment);
}

/** A var file that is gone is read by nothing, so only this shows it. */
function hasSameFiles({ before, after }: PlacePair): boolean {
  const [was, is] = [before, after].map((place) => place && [place.root.folder, { ...place.environment, name: "" }]);
  return JSON.stringify(was) === JSON.stringify(is);
}

/** Every resource of one place, with its counterpart. */
async function paired(places: PlacePair, old: Revision, head: Revision): Promise<PlacedPair[]> {
  const [was, is] = await Promise.all([deploymentAt(places.before, old), deploymentAt(places.after, head)]);
  const [befores, afters] = [was?.targets ?? [], is?.targets ?? []];
  const addressOf = ({ resource }: Target): string => resource.address;
  const vacated = new Set(befores.map(addressOf));
  for (const after of afters) vacated.delete(addressOf(after));
  const matches = matchUp(befores, afters, [
    bothBy(addressOf),
    { before: addressOf, after: (target) => formerAddresses(target).find((address) => vacated.has(address)) },
  ]);
  const kept = new Set(matches.values());
  return [
    ...afters.map((after) => ({ places, before: matches.get(after), after })),
    ...befores.filter((before) => !kept.has(before)).map((before) => ({ places, before })),
  ];
}

async function differs({ before, after }: Pair, old: Revision, head: Revision, footprint: Footprint): Promise<boolean> {
  if (!before || !after || codeDigestOf(before) !== codeDigestOf(after)) return true;
  // A value is held against the code only once it is no default that a caller is meant to replace.
  if (codeDigestOf(withOpenDefaults(before).twin ?? before) !== codeDigestOf(withOpenDefaults(after).twin ?? after))
    return true;
  const oldBranches = new Set(branchesOf(before).map(codeDigestOf));
  if (branchesOf(after).some((branch) => !oldBranches.has(codeDigestOf(branch)))) return true;
  if (!(await footprint.touchesChart(after))) return false;
  const charts = [openResource(before, old.context), openResource(after, head.context)].map((each) =>
    each.localChart?.(),
  );
  // A chart that cannot be read counts as changed, so that its resource says why.
  return Promise.all(charts).then(
    ([was, is]) => was !== is || is === undefined,
    () => true,
  );
}
