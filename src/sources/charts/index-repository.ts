import type { CachedFile } from "../cache.ts";
import { SourceError } from "../error.ts";
import { type Credential, repositoryCredential } from "../network/credentials.ts";
import type { Reply } from "../network/reply.ts";
import { asFolder, isMirror, webUrl } from "../network/url.ts";
import type { Remote } from "../remote.ts";
import { chartNames, type IndexEntry, indexEntries } from "./index-scan.ts";
import { fetchFromRegistry } from "./oci.ts";
import { type ChartReference, remoteReference } from "./reference.ts";
import { RefusedError, unproven } from "./refusal.ts";
import { fetchChartArchive, pickVersion } from "./steps.ts";

interface Repository {
  readonly url: URL;
  readonly credential: Credential | undefined;
}

/** A chart from a repository with an index.yaml. */
export async function fetchFromIndex(reference: ChartReference, remote: Remote): Promise<CachedFile> {
  const { location, name, version } = reference;
  const url = asFolder(remote.http.route(webUrl(location)));
  const repository = { url, credential: await repositoryCredential(url, remote.settings) };
  const holder = repository.credential && "login";
  const question = { key: [url.href, "index", name, version], holder };
  const entry = await remote.cache.text(question, async (etag) => {
    const indexUrl = resolve("index.yaml", url);
    const request = { credential: repository.credential, headers: { "accept-encoding": "gzip" } };
    const index = await remote.indexes.get(`${indexUrl} ${etag || ""}`, () =>
      remote.http.fetchIfChanged(indexUrl, etag, request),
    );
    return index && { id: JSON.stringify(await findEntry(index, url, reference, remote)), etag: index.header("etag") };
  });
  try {
    return await fetchEntry(repository, JSON.parse(entry), remote);
  } catch (error) {
    // The index lists this version, whatever the registry behind it says.
    throw unproven(error);
  }
}

async function findEntry(
  index: Reply,
  url: URL,
  { location, name, version }: ChartReference,
  { http, settings }: Remote,
): Promise<IndexEntry> {
  try {
    const entries = await indexEntries(index.body, name);
    if (entries.length === 0) throw await noSuchChart(index.body, name, http.nameOf(url));
    // Reversed, so that the first of two entries for one version wins.
    return await pickVersion(new Map(entries.toReversed().map((entry) => [entry.version, entry])), version);
  } catch (error) {
    // A redirect can lead to a mirror too.
    const isRedirected =
      isMirror(index.url.href, settings.mirrors) && !isMirror(webUrl(location).href, settings.mirrors);
    throw isRedirected ? unproven(error) : error;
  }
}

/** An index that is empty may be hiding its charts from a stranger. */
async function noSuchChart(index: Buffer, name: string, repository: string): Promise<SourceError> {
  const message = `${repository} has no chart of that name`;
  const names = await chartNames(index);
  if (names.length === 0 || names.includes(name)) return new SourceError(message);
  const { nearestCharts } = await import("./nearest.ts");
  return new RefusedError(message, { kind: "no-chart", nearest: nearestCharts(names, name) });
}

/** Helm never looks at an entry's digest, which may be out of date. So only the archive can tell what it holds. */
function fetchEntry({ url, credential }: Repository, entry: IndexEntry, remote: Remote): Promise<CachedFile> {
  if (!entry.url) throw new SourceError("its repository lists that version with no URL");
  if (!entry.url.startsWith("oci://")) return fetchChartArchive(resolve(entry.url, url), remote, credential);
  const reference = remoteReference(entry.url, "", "");
  return fetchFromRegistry({ ...reference, version: reference.version || entry.version }, remote);
}

/** As in Helm, a relative URL takes the repository's query, which may be a signature. */
function resolve(reference: string, repository: URL): URL {
  const url = webUrl(reference, repository);
  if (!URL.canParse(reference)) url.search = repository.search;
  return url;
}
