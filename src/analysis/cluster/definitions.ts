import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../../digest.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { Memo } from "../../memo.ts";
import { code, type Phrase, say } from "../../report/phrase.ts";
import type { OutsideKind } from "../../resources/model.ts";
import {
  type Arrival,
  type Definition,
  type Definitions,
  type Installed,
  outsideKindOf,
  serves,
} from "../../resources/stages/definitions.ts";
import type { Target } from "../../resources/target.ts";
import { areOtherStages } from "../../terraform/layout/stages.ts";
import type { JsonObject } from "../../value/value.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Revision } from "../revision.ts";
import { nearestFirst } from "./crd-files.ts";
import { type Found, InstallerIndex } from "./installer-index.ts";
import { installedBy, objectsOf, openAlone, typesMadeBy } from "./installers.ts";
import { entryOf, type History, isImported, shareCluster } from "./members.ts";
import { OutsideCrds } from "./outside.ts";

/** Finds the definition of a kind that a resource's cluster has. Nothing is read until a custom kind asks. */
export class ClusterDefinitions implements Definitions {
  readonly outside: OutsideCrds;
  readonly #repository: Revision;
  readonly #index: InstallerIndex;
  readonly #stamps = new Memo<ReturnType<InstallerIndex["stampsAmong"]>>();

  constructor(repository: Revision) {
    this.#repository = repository;
    this.#index = new InstallerIndex(repository);
    this.outside = new OutsideCrds(repository, this.#index);
  }

  async anywhere(type: ObjectType, target: Target): Promise<Definition> {
    return (
      (await this.#installedFor(type, target, () => this.#inOtherRoots(type, target))) ??
      this.#inCatalogue(type, target)
    );
  }

  async nearby(type: ObjectType, target: Target, own?: Installed): Promise<Definition> {
    if (own && !own.isSkipped)
      return { body: own.body, arrival: await this.#arrival({ ...own, installer: target }, type, target) };
    return (
      (await this.#installedFor(type, target)) ??
      (own ? { body: own.body, doubt: notInstalledBy(target) } : this.#inCatalogue(type, target))
    );
  }

  /**
   * Stands for all that `nearby` makes its answers of, and opens no chart. Undefined if the change reaches an installer,
   * since the answer then depends on the base as well.
   */
  async stampOf(kinds: readonly OutsideKind[], target: Target): Promise<string | undefined> {
    const { history } = this.#repository;
    const parts: unknown[] = [];
    for (const [apiVersion, kind, , isCatalogued] of kinds) {
      const type = { apiVersion, kind };
      const stamps = await this.#stamps.get(JSON.stringify([type, target.root, target.environment]), async () =>
        this.#index.stampsAmong((await this.#repository.deploymentOf(target))?.targets ?? [], type),
      );
      if (stamps.some(({ installer }) => history?.reaches(installer))) return undefined;
      const file = await this.outside.inFile(type, target);
      const shares = ({ resource }: Target) => shareCluster(target.resource.connection, resource.connection);
      parts.push(
        stamps.map(({ installer, stamp }) => [stamp, installer.resource.enabled, shares(installer)]),
        file && [outsideKindOf(type, { body: file.body }), file.isListed],
        isCatalogued && outsideKindOf(type, await this.#inCatalogue(type, target)),
      );
    }
    return digestOf(parts);
  }

  /** The settings know best, then what is installed in this cluster. A file that nothing installs counts as present. */
  async #installedFor(
    type: ObjectType,
    target: Target,
    farther?: () => Promise<Definition | undefined>,
  ): Promise<Definition | undefined> {
    const { context } = this.#repository;
    const inFile = () => this.outside.inFile(type, target);
    const listed = context.config.crds.length > 0 ? await inFile() : undefined;
    if (listed?.isListed) return { body: listed.body };

    const present = (await this.#inCluster(type, target)).filter(({ isSkipped }) => !isSkipped);
    const upgraded = present.filter(({ isShipped }) => !isShipped);
    const [found, ...alike] = upgraded.length > 0 ? upgraded : present;
    if (found) {
      const doubt = doubtAbout(found.installer, target) ?? doubtAmong(found, alike);
      return { body: found.body, doubt, arrival: await this.#arrival(found, type, target) };
    }
    const [file, absent] = [await inFile(), await this.#index.firstAmong(await this.#beside(target), type)];
    // A file that is the CRD of a release that is off, or skips it, shows no more than that release does.
    if (absent && (!file || isDeepStrictEqual(file.body.spec, absent.body.spec)))
      return { body: absent.body, doubt: notInstalledBy(absent.installer) };
    return (file && !file.isOfChart ? undefined : await farther?.()) ?? (file && { body: file.body });
  }

  /** Which cluster another root module reaches is not known, so one of the same stage that serves the version is the likeliest. */
  async #inOtherRoots(type: ObjectType, target: Target): Promise<Definition | undefined> {
    const unlikeliness = (found: Found): number =>
      4 * Number(isElsewhere(found, target)) +
      2 * Number(!serves(found.body, type)) +
      Number(found.installer.environment !== target.environment);
    const [best, ...others] = nearestFirst(
      await this.outside.inRoots(type, target),
      ({ installer }) => installer.resource.rootFolder,
      target.resource.rootFolder,
    ).sort((a, b) => unlikeliness(a) - unlikeliness(b));
    if (!best) return undefined;
    const alike = others.filter((other) => unlikeliness(other) === unlikeliness(best));
    return {
      body: best.body,
      doubt: isElsewhere(best, target) ? notInstalledBy(best.installer) : doubtAmong(best, alike),
    };
  }

  async #inCatalogue(type: ObjectType, target: Target): Promise<Definition> {
    return { catalogue: await this.outside.inCatalogue(type, target) };
  }

  async #beside(target: Target): Promise<Target[]> {
    const { targets = [] } = (await this.#repository.deploymentOf(target)) ?? {};
    return targets.filter(({ resource }) => resource.address !== target.resource.address);
  }

  async #inCluster(type: ObjectType, target: Target): Promise<Found[]> {
    return this.#index.among(
      (await this.#beside(target)).filter((other) => isPresentFor(target, other)),
      type,
    );
  }

  /** Undefined if the base has the same definition in this cluster, or that cannot be told. */
  async #arrival(found: Found, type: ObjectType, target: Target): Promise<Arrival | undefined> {
    const { history } = this.#repository;
    const { installer, body, isShipped } = found;
    if (!history?.reaches(installer) || [installer, target].some(isOff)) return undefined;
    const was = history.was(installer);
    const former = was && openAlone(was, history.context);
    const earlier = former && (await installedBy(former, type));
    // The CRD that the base skips was installed by other means.
    if (earlier?.isSkipped) return undefined;
    const own = earlier?.body;
    if (isDeepStrictEqual(own?.spec, body.spec)) return undefined;
    if (former && !own && !(await objectsOf(former))) return undefined;

    const others = (await this.#inCluster(type, target)).filter(
      (other) => entryOf(other.installer) !== entryOf(installer),
    );
    const isThere = (other: Found): boolean => !history.reaches(other.installer) || (isShipped && !other.isShipped);
    if (others.some(isThere)) return undefined;
    const deployment = await this.#repository.deploymentOf(target);
    if (!was && deployment && isImported(installer.resource, deployment)) return undefined;
    const deployed = own ?? (await this.#handedOver(type, target, history));
    if (!serves(deployed, type) && (await this.#wasInUse(type, target, history))) return undefined;
    const when = isShipped && (was || deployed) ? "never" : await this.#order(found, target);
    const isInBase = (other: Found): boolean =>
      !isElsewhere(other, target) && history.was(other.installer) !== undefined;
    const outer =
      deployed || (when === "before" && !openAlone(target, this.#repository.context).traits.needsKindAtPlan)
        ? undefined
        : (await this.outside.inRoots(type, target)).find(isInBase);
    const doubt =
      outer && say`${code(addressOf(outer.installer))} of another root module may have installed it in this cluster`;
    return { installer: addressOf(installer), deployed, when, doubt };
  }

  /** The definition that another resource installed in the base, and that the change alters or takes away. */
  async #handedOver(type: ObjectType, target: Target, history: History): Promise<JsonObject | undefined> {
    for (const other of history.changed.filter(({ environment }) => environment === target.environment)) {
      const installed = await installedBy(openAlone(other, history.context), type);
      if (installed) return installed.body;
    }
    return undefined;
  }

  /** An object in the base shows that the cluster serves its kind, whoever installed that. */
  async #wasInUse({ apiVersion, kind }: ObjectType, target: Target, history: History): Promise<boolean> {
    const { targets = [] } = (await this.#repository.deploymentOf(target)) ?? {};
    for (const was of targets.flatMap((other) => (isPresentFor(target, other) && history.was(other)) || [])) {
      const types = await typesMadeBy(openAlone(was, history.context), [kind]);
      if (types.some((each) => each.apiVersion === apiVersion)) return true;
    }
    return false;
  }

  async #order({ installer, isShipped }: Found, target: Target): Promise<Arrival["when"]> {
    if (entryOf(installer) === entryOf(target)) return isShipped ? "before" : "together";
    const { targets = [], waitsFor } = (await this.#repository.deploymentOf(target)) ?? {};
    // Under a fix, the target's blocks are not the deployment's.
    const asker = targets.find((each) => entryOf(each) === entryOf(target)) ?? target;
    if (waitsFor?.(asker.resource, installer.resource)) return "before";
    return waitsFor?.(installer.resource, asker.resource) ? "after" : "unordered";
  }
}

function isOff({ resource }: Target): boolean {
  return resource.enabled === "off";
}

function isPresentFor(target: Target, installer: Target): boolean {
  return !isOff(installer) && shareCluster(target.resource.connection, installer.resource.connection) !== "no";
}

function doubtAbout(installer: Target, target: Target): Phrase | undefined {
  const { enabled, connection } = installer.resource;
  const isSure = enabled === "on" && shareCluster(target.resource.connection, connection) === "yes";
  return isSure ? undefined : notInstalledBy(installer);
}

/** Helm creates a CRD only if it is missing, so which of two the cluster has depends on which came first. */
function doubtAmong(chosen: Found, others: readonly Found[]): Phrase | undefined {
  const agree = others.every(({ body }) => isDeepStrictEqual(body.spec, chosen.body.spec));
  return agree ? undefined : notInstalledBy(chosen.installer);
}

/** Whether the repository speaks against it being in the target's cluster by way of another root module. */
function isElsewhere({ installer, isSkipped }: Found, target: Target): boolean {
  const nameOf = ({ root, environment }: Target): string => `${root}/${environment}`;
  return (
    isSkipped || isOff(installer) || installer.root === target.root || areOtherStages(nameOf(installer), nameOf(target))
  );
}

function notInstalledBy(installer: Target): Phrase {
  return say`this cluster may have another CRD than the one of ${code(addressOf(installer))}`;
}
