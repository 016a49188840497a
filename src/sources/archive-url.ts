import type { CachedFile } from "./cache.ts";
import { sha256 } from "./digest.ts";
import { repositoryCredential } from "./network/credentials.ts";
import type { HttpRequest } from "./network/http.ts";
import type { Remote } from "./remote.ts";

/**
 * An archive, which only its own bytes name in the cache. `check` keeps what is no such archive out of there.
 * A credential in `request` serves only where it may go. Elsewhere, the archive's own host decides.
 */
export async function fetchArchive(
  url: URL,
  { http, cache, settings }: Remote,
  check: (archive: Buffer) => Promise<unknown>,
  request: HttpRequest = {},
): Promise<CachedFile> {
  const target = http.route(url);
  const credential = request.credential?.covers(target)
    ? request.credential
    : await repositoryCredential(target, settings);
  return cache.file({ key: [target.href], holder: credential && "login" }, async (etag) => {
    const reply = await http.fetchIfChanged(target, etag, { ...request, credential });
    if (!reply) return undefined;
    await check(reply.body);
    return { id: sha256(reply.body), etag: reply.header("etag"), fetch: async () => reply.body };
  });
}
