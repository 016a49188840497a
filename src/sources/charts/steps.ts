import type { Download } from "../cache.ts";
import { SourceError } from "../error.ts";
import { checkPackage } from "./package.ts";
import { RefusedError } from "./refusal.ts";

// Steps that indexes and registries share.

export async function pickVersion<T>(offered: ReadonlyMap<string, T>, constraint: string): Promise<T> {
  const { chooseChartVersion } = await import("./constraint.ts");
  const chosen = offered.get(chooseChartVersion([...offered.keys()], constraint) ?? "");
  if (chosen !== undefined) return chosen;
  throw await noSuchVersion([...offered.keys()], constraint);
}

/** A repository that shows no version at all may be hiding them from a stranger. */
export async function noSuchVersion(offered: readonly string[], constraint: string): Promise<SourceError> {
  const message = `its repository has no ${constraint ? "version that matches" : "stable version"}`;
  if (offered.length === 0) return new SourceError(message);
  const { nearestVersions } = await import("./nearest.ts");
  return new RefusedError(message, { kind: "no-version", nearest: nearestVersions(offered, constraint) });
}

export function checkedDownload(id: string, download: () => Promise<Buffer>): Download {
  return {
    id,
    fetch: async () => {
      const archive = await download();
      await checkPackage(archive);
      return archive;
    },
  };
}
