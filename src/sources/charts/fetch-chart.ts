import type { ChartFiles } from "../../helm/model.ts";
import type { CachedFile } from "../cache.ts";
import { SourceError, shown } from "../error.ts";
import { repositoryUrl } from "../network/credentials.ts";
import { mirrored, webUrl } from "../network/url.ts";
import type { Remote } from "../remote.ts";
import { fetchFromIndex } from "./index-repository.ts";
import { BEHIND_INDEX, fetchFromRegistry } from "./oci.ts";
import type { ChartReference } from "./reference.ts";
import { unproven } from "./refusal.ts";
import { fetchChartArchive } from "./steps.ts";

/** A fetched chart stays an archive: Helm reads it in memory, and applies no .helmignore a second time. */
export async function fetchChart(reference: ChartReference, remote: Remote): Promise<ChartFiles> {
  const { id, path, digest } = await fetchFile(reference, remote).catch((error: unknown) => {
    throw asksAsHelmDoes(reference, remote) ? error : unproven(error);
  });
  return { path, digest, ...(id.startsWith(BEHIND_INDEX) && { isBehindImageIndex: true }) };
}

/** A mirror may be partial, an alias may name another repository where apply runs, and a login in a URL is not sent. */
function asksAsHelmDoes({ kind, location }: ChartReference, { settings }: Remote): boolean {
  if (kind === "alias" || /^[^/]*\/\/[^/]*@/.test(location)) return false;
  const forms = [location, location.replace(/^oci:\/\/([^/]+)/, "https://$1/v2")];
  return forms.every((form) => {
    const url = URL.canParse(form) ? new URL(form).href : form;
    return mirrored(url, settings.mirrors) === url;
  });
}

async function fetchFile(reference: ChartReference, remote: Remote): Promise<CachedFile> {
  switch (reference.kind) {
    case "index":
      return fetchFromIndex(reference, remote);
    case "oci":
      return fetchFromRegistry(reference, remote);
    case "archive":
      return fetchChartArchive(webUrl(reference.location), remote);
    case "alias": {
      const location = await repositoryUrl(reference.location, remote.settings);
      if (location) return fetchFromIndex({ ...reference, location }, remote);
      throw new SourceError(`${shown(reference.location)} is neither a folder nor a name from \`helm repo add\``);
    }
  }
}
