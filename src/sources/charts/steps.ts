import { checkPackage } from "../archive.ts";
import type { CachedFile } from "../cache.ts";
import { SourceError } from "../error.ts";
import type { Credential } from "../network/credentials.ts";
import { fetchArchive, type Remote } from "../remote.ts";
import { RefusedError } from "./refusal.ts";

// Steps that the kinds of chart source share.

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

/** Some hosts answer with a description of the file, unless they are asked as Helm asks. */
export function fetchChartArchive(url: URL, remote: Remote, credential?: Credential): Promise<CachedFile> {
  const headers = { accept: "application/gzip,application/octet-stream" };
  return fetchArchive(url, remote, "chart", (archive) => checkPackage(archive).then(() => archive), {
    headers,
    credential,
  });
}
