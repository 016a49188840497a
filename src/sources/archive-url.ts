import type { CachedFile } from "./cache.ts";
import { sha256 } from "./digest.ts";
import { repositoryCredential } from "./network/credentials.ts";
import type { HttpRequest } from "./network/http.ts";
import type { Remote } from "./remote.ts";

/**
 * An archive, which only its own bytes name in the cache. `keep` gives what is stored of it, and refuses what is no such archive.
 * A credential in `request` serves only where it may go. Elsewhere, the archive's own host decides.
 */
export async function fetchArchive(
  url: URL,
  { http, cache, settings }: Remote,
  kind: "chart" | "module",
  keep: (archive: Buffer) => Promise<Buffer>,
  request: HttpRequest = {},
): Promise<CachedFile> {
  const target = http.route(url);
  const credential = request.credential?.covers(target)
    ? request.credential
    : await repositoryCredential(target, settings);
  return cache.file(
    { key: [`${kind} ${target}`], holder: credential && "login", isSifted: kind === "module" },
    async (etag) => {
      const reply = await http.fetchIfChanged(target, etag, { ...request, credential });
      if (!reply) return undefined;
      return { id: sha256(reply.body), etag: reply.header("etag"), fetch: () => keep(reply.body) };
    },
  );
}
