import type { Chart } from "../../helm/chart.ts";
import { LimitError } from "../../limits.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { ChartVersion, ResourceBrief, Risk } from "../../report/report.ts";
import type { Subject } from "../../resources/model.ts";
import { shippedBy } from "../../resources/stages/definitions.ts";
import { type Loss, lossesInWords } from "../../resources/stages/losses.ts";
import { destinationOf } from "../../resources/stages/owners.ts";
import { knownText } from "../../resources/target.ts";
import type { JsonObject } from "../../value/value.ts";
import { widerAccess } from "./access.ts";
import { lessAvailability } from "./availability.ts";
import { crdsLeftBehind } from "./crds.ts";
import { holdersIn } from "./grants.ts";
import { imageChanges } from "./images.ts";
import { counterpartsIn, type Item, itemsOf } from "./objects.ts";
import { newPrivileges } from "./privileges.ts";

/** A resource before or after a change. */
export interface Side {
  /** Absent if there is none, or it is off. */
  readonly subject?: Subject;
  /** Absent if they cannot be told. */
  readonly objects?: readonly JsonObject[];
  /** Those that the manifests beside it make, which its bindings may name. */
  readonly roles: readonly JsonObject[];
}

/** `isInstall`: the head is made anew, after all that the base deployed is deleted. */
export async function briefOf(
  was: Side,
  is: Side,
  isInstall: boolean,
  losses: readonly Loss[],
): Promise<ResourceBrief> {
  const [oldChart, chart] = await Promise.all(
    [was, is].map(({ subject }) => subject?.chart?.().catch(() => undefined)),
  );
  const [before, after] = [versionOf(was.subject, oldChart), versionOf(is.subject, chart)];
  const known = {
    chart: JSON.stringify(before) === JSON.stringify(after) ? null : { before, after },
    risks: risksOf("data-loss", losses.length > 0 ? [say`deletes ${lossesInWords(losses)}`] : []),
  };
  if (!was.objects || !is.objects) return { ...known, images: [] };

  const [old, now] = [itemsIn(was), itemsIn(is)];
  const objects = counterpartsIn(old, now);
  const definitions = ({ subject, objects = [] }: Side, own: Chart | undefined) => ({
    shipped: subject ? shippedBy(subject.target, own, () => subject.read()) : [],
    objects,
  });
  return {
    chart: known.chart,
    images: is.subject ? imageChanges(objects) : [],
    risks: [
      ...known.risks,
      ...risksOf("privileges", newPrivileges(objects)),
      ...risksOf("rbac", accessGained(was, is, old, now)),
      ...risksOf("availability", lessAvailability(objects, isInstall)),
      ...risksOf("crds", crdsLeftBehind(definitions(was, oldChart), definitions(is, chart), isInstall)),
    ],
  };
}

function risksOf(risk: Risk["risk"], texts: readonly Phrase[]): Risk[] {
  return texts.map((text) => ({ risk, text }));
}

function namespaceIn({ subject }: Side): string {
  return subject ? destinationOf(subject.target).namespace : "";
}

function itemsIn(side: Side): Item[] {
  return itemsOf(side.objects ?? [], namespaceIn(side));
}

function accessGained(was: Side, is: Side, old: readonly Item[], now: readonly Item[]): Phrase[] {
  const holders = (side: Side, own: readonly Item[]) =>
    holdersIn(own, itemsOf(side.roles, namespaceIn(side)), namespaceIn(side));
  try {
    return widerAccess(holders(was, old), holders(is, now));
  } catch (error) {
    if (error instanceof LimitError) return [say`not compared. ${error.message}`];
    throw error;
  }
}

/** The arguments say as much as they can of a chart that is out of reach. */
function versionOf(subject: Subject | undefined, chart: Chart | undefined): ChartVersion | null {
  if (chart) return { name: chart.name, version: chart.version, appVersion: chart.root.appVersion || null };
  const [name, version] = ["chart", "version"].map((key) =>
    knownText(subject?.target.resource.arguments.get(key)?.value),
  );
  return name ? { name: name.split("/").at(-1) ?? name, version: version ?? "(unknown)", appVersion: null } : null;
}
