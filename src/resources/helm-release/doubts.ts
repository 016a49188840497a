import { entryOf } from "../../edits/set-entry.ts";
import { computeValues } from "../../helm/values.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { valueAt } from "../../value/tree.ts";
import type { Path, Value } from "../../value/value.ts";
import { countOf, type Failure, type Simulation } from "../model.ts";
import { isWhollyUnknown } from "./arguments.ts";
import type { Installer } from "./install.ts";
import { choosing, switchesOf } from "./stand-ins.ts";

export async function doubtAbout(
  failure: Failure,
  { values, input }: Simulation,
  knownCause: Path | undefined,
  installer: Installer,
): Promise<Phrase | undefined> {
  const { release, chart } = installer;
  if (!values || !knownCause || !["schema", "render", "admit"].includes(failure.stage)) return undefined;
  if (failure.kind === "field" && release.isPostRendered)
    return say`the post-renderer, which is never run here, may mend the object`;
  if (mayBeOverridden(knownCause, values, input.documents, release.hasUnknownEntries))
    return say`values that are known only at apply may override it`;
  const switches = switchesOf(values, chart);
  const { standIns } = await installer.assumptions(values);
  const flipped =
    switches.length > 0 ? await installer.install(values, { standIns: choosing(standIns, switches, 1) }) : undefined;
  const isAvoidable = flipped?.objects && countOf(flipped, failure) === 0;
  return isAvoidable ? say`it depends on a switch that is known only at apply` : undefined;
}

function mayBeOverridden(path: Path, values: Value, documents: readonly Value[], hasUnknownEntries: boolean): boolean {
  const value = valueAt(values, path);
  if (path.length === 0 || !value || entryOf(value)) return false;
  const defines = (document: Value): boolean => {
    const alone = computeValues({ documents: [document], entries: [] }, 3);
    return alone.ok && valueAt(alone.values, path) !== undefined;
  };
  return hasUnknownEntries || documents.findLastIndex(isWhollyUnknown) > documents.findLastIndex(defines);
}
