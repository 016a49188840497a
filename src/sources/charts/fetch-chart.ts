import type { ChartFiles } from "../../helm/model.ts";
import { fetchArchive } from "../archive-url.ts";
import type { CachedFile } from "../cache.ts";
import { SourceError, shown } from "../error.ts";
import { repositoryUrl } from "../network/credentials.ts";
import { webUrl } from "../network/url.ts";
import type { Remote } from "../remote.ts";
import { fetchFromIndex } from "./index-repository.ts";
import { fetchFromRegistry } from "./oci.ts";
import { checkPackage } from "./package.ts";
import type { ChartReference } from "./reference.ts";

/** A fetched chart stays an archive: Helm reads it in memory, and applies no .helmignore a second time. */
export async function fetchChart(reference: ChartReference, remote: Remote): Promise<ChartFiles> {
  const { path, digest } = await fetchFile(reference, remote);
  return { path, digest };
}

async function fetchFile(reference: ChartReference, remote: Remote): Promise<CachedFile> {
  switch (reference.kind) {
    case "index":
      return fetchFromIndex(reference, remote);
    case "oci":
      return fetchFromRegistry(reference, remote);
    case "archive":
      return fetchArchive(webUrl(reference.location), remote, checkPackage);
    case "alias": {
      const location = await repositoryUrl(reference.location, remote.settings);
      if (location) return fetchFromIndex({ ...reference, location }, remote);
      throw new SourceError(`${shown(reference.location)} is neither a folder nor a name from \`helm repo add\``);
    }
  }
}
