import { placeOf } from "../../edits/journey.ts";
import { once } from "../../memo.ts";
import { holdingOf } from "../../resources/stages/owners.ts";
import type { Target } from "../../resources/target.ts";
import { isAutomatic } from "../../terraform/layout/var-files.ts";
import type { NamedObject } from "../../terraform/model.ts";
import { lifecycleOf } from "../../terraform/modules/lifecycle.ts";
import { findRoots } from "../../terraform/roots.ts";
import { hasMarker } from "../../value/unknown.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import { withoutKeys } from "../change/addresses.ts";
import { chainOf } from "../change/blocks.ts";
import type { Footprint } from "../change/footprint.ts";
import { type Place, type PlacePair, pairedPlaces } from "../change/places.ts";
import { homeOf } from "../occurrence.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Deployment } from "../revision.ts";
import { DepartureLines } from "./departure-line.ts";
import { isDestroyed, type State } from "./departures.ts";
import type { Departure, Departures, LostNamespace } from "./destruction.ts";

/** What Terraform destroys, as far as the code of the base and of the head shows it. */
export class CodeDepartures implements Departures {
  readonly #allPlaces = once(() => pairedPlaces(this.change.base, this.change.head, this.change.old));
  // A root module that loses its last release is no longer among those that are checked.
  readonly #allRoots = once(() => findRoots(this.change.head.workspace, { ...this.request, withoutResources: true }));

  /** `places` are those whose evaluation may differ. */
  constructor(
    readonly request: AnalysisRequest,
    readonly change: Pick<Footprint, "base" | "head" | "old">,
    readonly places: readonly PlacePair[],
  ) {}

  async of(before: Target, successor: Target | undefined): Promise<Departure | undefined> {
    const state = await this.#stateOf(before);
    const standing = state?.is.targets.map(({ resource }) => resource) ?? [];
    if (!state || !isDestroyed(before.resource, state, standing)) return undefined;
    const { is } = state;
    const lines = new DepartureLines(state, this.change.base.changes);
    const twin = is.targets.find(
      ({ resource }) => withoutKeys(resource.address) === withoutKeys(before.resource.address),
    );
    if (twin)
      return { is, route: "switched-off", span: lines.ofInstance(before.resource, twin.resource) ?? homeOf(twin) };
    if (successor?.files !== is.files) return { is, route: "deleted", span: lines.ofBlock(before.resource) };
    return { is, route: "renamed", span: renamedAt(before, successor) };
  }

  async ofNamespaces(): Promise<LostNamespace[]> {
    const lost: LostNamespace[] = [];
    for (const { before, after } of this.places) {
      const state = before && after && (await this.#stateAt(before, after));
      if (state) lost.push(...state.was.namedObjects.flatMap((object) => this.#ofNamespace(object, state) ?? []));
    }
    return lost;
  }

  async homeOf(before: Target): Promise<Deployment | undefined> {
    return (await this.#stateOf(before))?.was;
  }

  #ofNamespace(object: NamedObject, state: State): LostNamespace | undefined {
    const { type, name = "" } = holdingOf(object) ?? {};
    if (type !== "namespace" || object.enabled !== "on") return undefined;
    const { namedObjects } = state.is;
    const kept = namedObjects.find(({ address }) => address === object.address);
    const newName = kept && holdingOf(kept)?.name;
    const isReplaced = newName !== undefined && newName !== name && !hasMarker(name + newName);
    const goes = kept
      ? isReplaced && !lifecycleOf(kept.block).preventsDestroy
      : isDestroyed(object, state, namedObjects);
    if (!goes) return undefined;
    const lines = new DepartureLines(state, this.change.base.changes);
    const value = kept?.metadata.get("name")?.value;
    const twin = namedObjects.find(({ address }) => withoutKeys(address) === withoutKeys(object.address));
    const span = value ? placeOf(value) : twin ? lines.ofInstance(object, twin) : lines.ofBlock(object);
    const route = kept ? "replaced" : twin ? "switched-off" : "deleted";
    return {
      ...state,
      name,
      connection: object.connection.name,
      route,
      span: span && !isRemote(span.file) ? span : undefined,
    };
  }

  /** A resource of the base has no state if nobody applies its folder or environment any more. */
  async #stateOf({ root, environment }: Target): Promise<State | undefined> {
    const isOwn = ({ before }: PlacePair) => before?.root.folder === root && before.environment.name === environment;
    const { before, after } = (await this.#allPlaces()).find(isOwn) ?? {};
    const place = after ?? (before && (await this.#emptied(before)));
    return before && place && this.#stateAt(before, place);
  }

  async #stateAt(before: Place, after: Place): Promise<State> {
    return {
      was: await this.change.old.deployment(before.root, before.environment),
      is: await this.change.head.deployment(after.root, after.environment),
    };
  }

  async #emptied({ root: { folder }, environment }: Place): Promise<Place | undefined> {
    const root = (await this.#allRoots()).find((each) => each.folder === folder);
    const inputs = [...environment.varFiles.filter((file) => !isAutomatic(file)), environment.terragrunt ?? folder];
    const exists = (path: string): boolean => this.change.head.workspace.kind(path) !== undefined;
    const varFiles = environment.varFiles.filter(exists);
    return root && inputs.every(exists) ? { root, environment: { ...environment, varFiles } } : undefined;
  }
}

/** The outermost block on its way that has another name. */
function renamedAt(before: Target, successor: Target): Span {
  const old = chainOf(before.resource);
  const { header } =
    chainOf(successor.resource).find(({ labels }, at) => String(labels) !== String(old[at]?.labels)) ?? {};
  return header && !isRemote(header.file) ? header : homeOf(successor);
}
