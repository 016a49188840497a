import { groupBy } from "../../collections.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { oncePer } from "../../memo.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { notProven, type Unchecked } from "../../resources/model.ts";
import { type Conflict, type Holding, holdingOf, labelOf, type Owner, RELEASE } from "../../resources/stages/owners.ts";
import type { Context, Target } from "../../resources/target.ts";
import type { NamedObject, Placement } from "../../terraform/model.ts";
import { jsonAt } from "../../value/path.ts";
import { toJson } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json } from "../../value/value.ts";
import { withoutTextKeys } from "../change/addresses.ts";
import { homeOf } from "../occurrence.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Deployment } from "../revision.ts";
import { openAlone } from "./installers.ts";
import { type History, isImported, shareCluster } from "./members.ts";
import { heldBy } from "./rivals.ts";

/** Each of many instances with one name would otherwise be held against all the others. */
const MOST_RIVALS = 3;

/** A resource, and what it holds. */
interface Party {
  readonly resource: Placement;
  /** Absent for a named object. */
  readonly target?: Target;
  readonly owner?: Owner;
  readonly holdings: readonly Holding[];
  /** What it held in the base. */
  readonly had: readonly Holding[];
  readonly metadataOf: (holding: Holding) => Json | undefined;
}

/** One party's hold on a name that the other holds too. */
interface Side {
  readonly party: Party;
  readonly holding: Holding;
}

export interface Contested {
  readonly conflicts: readonly Conflict[];
  /** There may be one more, which is not proven. */
  readonly unchecked?: Unchecked;
}

/** Settles who fails where two resources of one root module and environment make one object, or one release. */
export class Owners {
  constructor(
    readonly deployment: Deployment,
    readonly context: Context,
    readonly history: History | undefined,
  ) {}

  /** A conflict is held against one of the two, so that it is one finding. */
  async conflictsOf(target: Target, rivals: readonly Target[], named: readonly NamedObject[]): Promise<Contested> {
    const own = await this.#partyOf(target);
    const conflicts: Conflict[] = [];
    let unchecked: Unchecked | undefined;
    for (const rival of [...named, ...rivals]) {
      if (new Set(conflicts.map((each) => each.rival)).size === MOST_RIVALS) break;
      if (doubtAboutPair(target.resource, "resource" in rival ? rival.resource : rival) === false) continue;
      const other = "resource" in rival ? await this.#partyOf(rival) : this.#namedParty(rival);
      const found = (await this.#shared(own, other)).flatMap(([mine, theirs]) => {
        const conflict = this.#conflict(target, mine, theirs);
        return conflict ? [{ conflict, theirs }] : [];
      });
      const doubt = found[0] && (await this.#doubtAbout(found[0].theirs));
      if (!doubt) conflicts.push(...found.map(({ conflict }) => conflict));
      else unchecked ??= unproven(found[0]?.conflict, doubt);
    }
    return { conflicts, unchecked };
  }

  /** Two releases of one name share all that they make, which is one fault. */
  async #shared(own: Party, other: Party): Promise<[Side, Side][]> {
    const pairs: [Side, Side][] = [];
    const theirs = groupBy(other.holdings, ({ name }) => name);
    for (const holding of own.holdings) {
      for (const match of theirs.get(holding.name)?.filter(({ type }) => type === holding.type) ?? []) {
        if (match.namespace !== holding.namespace && (await this.#isNamespaced(holding, own))) continue;
        pairs.push([
          { party: own, holding },
          { party: other, holding: match },
        ]);
        if (holding.type === RELEASE) return pairs;
      }
    }
    return pairs;
  }

  async #isNamespaced({ isNamespaced, object }: Holding, { target }: Party): Promise<boolean> {
    if (isNamespaced !== undefined || !object || !target) return isNamespaced ?? true;
    const { apiVersion, kind } = object;
    const body = (await this.context.definitions.nearby({ apiVersion, kind }, target))?.body;
    return (body && Schemas.builtIn().withCrds([body]).find(apiVersion, kind)?.namespaced) ?? true;
  }

  #conflict(target: Target, mine: Side, theirs: Side): Conflict | undefined {
    const orders = this.#orders(mine, theirs);
    const losers = orders.flatMap(([first, second]) => (this.#isRefused(second, first) ? second : []));
    if (losers.length === 0) return undefined;
    const { resource, target: rival } = theirs.party;
    const isLater = (other: Target): boolean =>
      this.deployment.targets.findIndex((each) => each.resource === other.resource) >
      this.deployment.targets.findIndex((each) => each.resource === target.resource);
    // A rival that is checked reports it itself.
    if (rival && losers.includes(theirs) && (losers.length === 1 || isLater(rival))) return undefined;
    const race = losers.length < orders.length ? say`nothing says which of the two Terraform applies first` : undefined;
    const { type, name, object } = mine.holding;
    const span = losers.includes(mine) ? undefined : homeOf({ resource });
    return {
      kind: object?.kind ?? type,
      name,
      object: object && labelOf(object),
      rival: span ? addressOf(target) : rival ? addressOf(rival) : withoutTextKeys(resource.address),
      span,
      doubt: doubtAboutPair(target.resource, resource) || race,
    };
  }

  /** The orders in which the two may come. None if the base has both, as that is taken to be deployed. */
  #orders(a: Side, b: Side): (readonly [first: Side, second: Side])[] {
    const both = [[a, b] as const, [b, a] as const];
    if (wasHeld(a) || wasHeld(b)) return both.filter(([, second]) => !wasHeld(second));
    const ordered = both.filter(([first, second]) =>
      this.deployment.waitsFor(second.party.resource, first.party.resource),
    );
    return ordered.length === 1 || [a, b].some(isIfNeedBe) ? ordered : both;
  }

  #isRefused(second: Side, first: Side): boolean {
    const { owner, resource } = second.party;
    if (isIfNeedBe(second) || isImported(resource, this.deployment)) return false;
    if (second.holding.type === RELEASE) return !owner?.release?.adopts;
    return !owner?.adopts && !(owner && isMarkedFor(owner, first));
  }

  /** Why the rival's chart may not make the object after all. */
  async #doubtAbout({ party: { target }, holding: { object } }: Side): Promise<Phrase | undefined> {
    if (!target || !object) return undefined;
    const subject = openAlone(
      { ...target, conflicts: [{ kind: object.kind, name: object.name, object: labelOf(object), rival: "" }] },
      this.context,
    );
    const simulation = await subject.simulate([]);
    const failure = simulation.failures.find(({ kind }) => kind === "conflict");
    return failure && subject.doubt(failure, simulation);
  }

  readonly #partyOf = oncePer(async (target: Target): Promise<Party> => {
    const subject = openAlone(target, this.context);
    const own = await heldBy(subject);
    const { history } = this;
    const was = history?.was(target);
    const had = !history || !was ? [] : was === target ? own : await heldBy(openAlone(was, history.context));
    // An upgrade makes nothing that is made only if need be, and deletes none of it.
    const holdings = was ? [...own.filter((each) => !each.isIfNeedBe), ...had.filter((each) => each.isIfNeedBe)] : own;
    const metadataOf = ({ object }: Holding) => object?.body.metadata;
    return { resource: target.resource, target, owner: subject.owner, holdings, had, metadataOf };
  });

  #namedParty(object: NamedObject): Party {
    const holdings = [holdingOf(object) ?? []].flat();
    const had = this.history && !this.history.addedObjects.has(object) ? holdings : [];
    const metadataOf = () => Object.fromEntries([...object.metadata].map(([name, { value }]) => [name, toJson(value)]));
    return { resource: object, holdings, had, metadataOf };
  }
}

function isIfNeedBe({ holding }: Side): boolean {
  return holding.isIfNeedBe === true;
}

/** Helm takes over an object that has its release's marks, and an unknown may be such a mark. A release sets its own. */
function isMarkedFor({ release, namespace }: Owner, { party, holding }: Side): boolean {
  if (!release || party.owner?.release) return false;
  const metadata = party.metadataOf(holding);
  const has = (map: string, key: string, wanted: string): boolean => {
    const entries = jsonAt(metadata, [map]);
    const mark = typeof entries === "string" ? entries : jsonAt(entries, [key]);
    return mark === wanted || (typeof mark === "string" && hasMarker(mark + wanted));
  };
  return (
    has("labels", "app.kubernetes.io/managed-by", "Helm") &&
    has("annotations", "meta.helm.sh/release-name", release.name) &&
    has("annotations", "meta.helm.sh/release-namespace", namespace)
  );
}

function wasHeld({ party, holding: { type, name, namespace, isNamespaced } }: Side): boolean {
  return party.had.some(
    (old) => old.type === type && old.name === name && (!isNamespaced || old.namespace === namespace),
  );
}

/** False if the two are never known to be in one cluster together. Two unknown switches are mostly each other's opposite. */
function doubtAboutPair(a: Placement, b: Placement): Phrase | false | undefined {
  const shared = shareCluster(a.connection, b.connection);
  const states = [a.enabled, b.enabled];
  if (shared === "no" || states.includes("off") || !states.includes("on")) return false;
  if (states.includes("unknown")) return say`only the apply can tell whether both are on`;
  return shared === "maybe" ? say`the two providers may reach two clusters` : undefined;
}

function unproven(conflict: Conflict | undefined, doubt: Phrase): Unchecked {
  const reason = notProven(`\`${conflict?.rival}\` may make one of its objects too`, doubt);
  return { code: "unproven-failure", reason };
}
