import { minorOf } from "../../built-in-apis.ts";
import type { Config } from "../../config/config.ts";
import { stepsOf } from "../../edits/journey.ts";
import { OLDEST_MINOR } from "../../kubernetes/served/served.ts";
import { once } from "../../memo.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { KubeVersion } from "../../resources/target.ts";
import type { ClusterFacts, ClusterVersion } from "../../terraform/clusters/model.ts";
import { evaluateClusters } from "../../terraform/evaluate-root.ts";
import type { Connection, ModuleFetcher, Root } from "../../terraform/model.ts";
import type { Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Made, type Tie, tieOf } from "./ties.ts";

const DOUBTS: Record<ClusterVersion["holds"], Phrase | undefined> = {
  exactly: undefined,
  "at-least": say`the cluster's service may have upgraded it past the version that the code gives`,
  ignored: say`the cluster's resource ignores changes to its version`,
  likely: say`the cluster's version is taken from the inputs of a module that was not read`,
};
const UNTIED = say`the repository does not show that this resource goes to the cluster whose version it gives`;

/** The version of Kubernetes behind each connection of one revision. */
export class KubeVersions {
  readonly #setting: string | undefined;
  readonly #inRepository: () => Promise<Made[]>;

  constructor(
    workspace: Workspace,
    clusterRoots: () => Promise<readonly Root[]>,
    { config, fetchModule }: { readonly config: Config; readonly fetchModule: ModuleFetcher },
  ) {
    this.#setting = config.kubernetes.version;
    this.#inRepository = once(async () => {
      const evaluations = (await clusterRoots()).flatMap((root) =>
        root.environments.map((environment) => evaluateClusters(workspace, root, environment, fetchModule)),
      );
      const deployed = (await Promise.all(evaluations)).filter(({ isDeployed }) => isDeployed());
      return deployed.flatMap((by) => by.clusters.map((cluster) => ({ cluster, by })));
    });
  }

  async of(user: ClusterFacts | undefined): Promise<Map<Connection, KubeVersion | undefined>> {
    const versions = new Map<Connection, KubeVersion | undefined>();
    if (!user) return versions;
    for (const connection of user.leads.keys()) {
      const text = this.#setting;
      versions.set(connection, text ? { text } : await this.#behind(connection, user));
    }
    return versions;
  }

  /** What a plan has read from the cluster counts for more than code, unless the same plan makes the cluster. */
  async #behind(connection: Connection, user: ClusterFacts): Promise<KubeVersion | undefined> {
    const tie = await tieOf(connection, user, this.#inRepository);
    const leads = user.leads.get(connection) ?? [];
    const [read, other] = new Set(leads.map((lead) => (lead.kind === "lookup" ? lead.runs : undefined)));
    const isOwn = tie.candidates.some(({ by }) => by === user);
    return read && !other && !isOwn ? { text: read } : versionOf(tie);
  }
}

export function isSameVersion(a: KubeVersion | undefined, b: KubeVersion | undefined): boolean {
  return a?.text === b?.text && a?.doubt === b?.doubt;
}

/** Among clusters of different versions, any would be a guess. */
function versionOf({ candidates, isProven }: Tie): KubeVersion | undefined {
  const versions = candidates.map(({ cluster }) => cluster.version);
  const version = versions.find((each) => each?.holds !== "exactly") ?? versions[0];
  if (!version || versions.some((each) => each?.text !== version.text)) return undefined;
  const { text, holds } = version;
  const mayBeStale = holds === "at-least" || holds === "ignored";
  // A lower bound below what is taken to be in use says nothing.
  if (mayBeStale && (minorOf(text) ?? 0) < OLDEST_MINOR) return undefined;
  return {
    text,
    spans: versions.flatMap((each) => (each ? spansOf(each.value) : [])),
    doubt: isProven ? DOUBTS[holds] : UNTIED,
    isLowerBound:
      isProven &&
      versions.every((each) => each?.holds === "exactly" || each?.holds === "at-least") &&
      holds === "at-least",
  };
}

/** From where it is written to the cluster's argument. */
function spansOf(value: Value): Span[] {
  const parts =
    value.kind === "string" ? value.pieces.flatMap((piece) => (piece.kind === "inserted" ? piece.value : [])) : [];
  const steps = [...parts, value].flatMap((each) => stepsOf(each).toReversed());
  const given = steps.flatMap((step) => (step.step === "call" ? step.arguments.flatMap(stepsOf) : []));
  return [...steps, ...given].map(({ span }) => span).filter(({ file }) => file !== "" && !isRemote(file));
}
