import type { Download } from "../cache.ts";
import { SourceError } from "../error.ts";
import { checkPackage } from "./package.ts";

// Steps that indexes and registries share.

export async function pickVersion<T>(offered: ReadonlyMap<string, T>, constraint: string): Promise<T> {
  const { chooseChartVersion } = await import("./constraint.ts");
  const chosen = offered.get(chooseChartVersion([...offered.keys()], constraint) ?? "");
  if (chosen !== undefined) return chosen;
  throw new SourceError(`its repository has no ${constraint ? "version that matches" : "stable version"}`);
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
