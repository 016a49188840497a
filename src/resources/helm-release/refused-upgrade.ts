import { ASKS_FOR_REVISION, codeOfField, looksUp, tellsUpgrades, valuesReadBy } from "../../helm/templates/code.ts";
import { lostInReplacement } from "../../kubernetes/update/immutable.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { isExactVersion } from "../../sources/charts/reference.ts";
import { jsonAt } from "../../value/path.ts";
import type { Path, Value } from "../../value/value.ts";
import type { Failure, KubeObject, Simulation } from "../model.ts";
import { argumentFailure, writtenAt } from "../stages/arguments.ts";
import { keptObjects } from "../stages/refused-updates.ts";
import { deployedBase, doubtAboutBase, updateFailures } from "../stages/update.ts";
import { isSet, knownText } from "../target.ts";
import { hasOpenValues, readRelease } from "./arguments.ts";
import { lineOfField } from "./chart-lines.ts";
import type { Installed, Installer } from "./install.ts";
import { unknownsOf } from "./stand-ins.ts";

/** What the server refuses in an upgrade, and not in an install. `sent` are the values that Helm renders with. */
export async function refusedUpgrade(installer: Installer, sent: Value, installed: Installed): Promise<Failure[]> {
  const { target, base, release, own } = installer;
  const deployed = installed.objects && (await deployedBase(base));
  if (!deployed?.objects) return [];
  const isForced = isSet(target.resource, "force_update");
  const refused = await updateFailures(target, base, installed, {
    by: isForced ? "replacement" : "patch",
    release,
    about: (object, path, was) => ({
      doubt: doubtAboutField(installer, path, { object, values: sent }, { ...deployed, object: was }),
      source: own && ((old) => lineOfField(object.template, path, own, old)),
    }),
  });
  return [...refused, ...(isForced ? forcedFailures(installer, installed, deployed) : [])];
}

/** `force_update` sends each object whole, changed or not, and so without what the cluster has filled in. */
function forcedFailures({ target, release }: Installer, { objects = [] }: Installed, deployed: Simulation): Failure[] {
  const argument = target.resource.arguments.get("force_update");
  const suspects = objects.filter(({ kind }) => /^(PersistentVolumeClaim|Job|Pod)$/.test(kind));
  const failures = keptObjects(deployed.objects ?? [], suspects, release).flatMap(({ object, was }) => {
    const path = lostInReplacement(object.body);
    if (!path || !argument) return [];
    const isSure = object.kind === "Job" && jsonAt(was.body, ["spec", "ttlSecondsAfterFinished"]) === undefined;
    const doubt =
      isSure && !release.isPostRendered
        ? doubtAboutBase(target, deployed)
        : say`that depends on what the cluster holds`;
    const problem = { code: "forced-update", kind: object.kind, objectName: object.name, path } as const;
    return { ...argumentFailure(problem, writtenAt(argument.value, target), { doubt }), stage: "update" as const };
  });
  return failures.sort((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt))).slice(0, 1);
}

type Side = Pick<Simulation, "values" | "chart"> & { readonly object: KubeObject };

/** Why the field, or the object's name, may be another in the cluster or in the real render. */
function doubtAboutField(installer: Installer, path: Path, head: Side, deployed: Side): Phrase | undefined {
  const { target, release, chart, base } = installer;
  const old = base?.target ?? target;
  const releases = [release, readRelease(old)];
  if (releases.some(({ isPostRendered }) => isPostRendered))
    return say`the post-renderer, which is never run here, may change the field`;
  if (!base?.localChart && !isExactVersion(knownText(old.resource.arguments.get("version")?.value) ?? ""))
    return say`the base pins no version of the chart, so another may be deployed`;
  if (releases.some(hasOpenValues)) return say`values that are known only at apply may override it`;
  for (const { object, values, chart: own = chart } of [head, deployed]) {
    const code = [path, ["metadata", "name"]].map((each) => codeOfField(own, object.template, each)).join("\n");
    if (looksUp(code)) return say`it depends on what the chart looks up in the cluster`;
    if (/\b(now|uuidv4|rand[A-Z]\w*)\b/.test(code) || (ASKS_FOR_REVISION.test(code) && !tellsUpgrades(own)))
      return say`the chart may render this object otherwise each time`;
    if (/APIVersions/.test(code) || (/KubeVersion/.test(code) && !target.kubeVersion))
      return say`it depends on what the cluster serves`;
    const mayRead = valuesReadBy(codeOfField(own, object.template, path));
    if (values && unknownsOf(values).some((node) => mayRead(node.path)))
      return say`it may depend on a value that is known only at apply`;
  }
  return undefined;
}
