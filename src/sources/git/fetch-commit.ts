import type { MemoryFile } from "../../workspace/memory.ts";
import { SourceError } from "../error.ts";
import { githubCredential } from "../network/credentials.ts";
import { asFolder, webUrl } from "../network/url.ts";
import { filesIn, sifted } from "../private-files.ts";
import type { Remote } from "../remote.ts";
import { checkOut } from "./checkout.ts";
import { type Advertisement, commitOf, FLUSH, packet, parseAdvertisement, payloads } from "./protocol.ts";

const SERVICE = "git-upload-pack";
const CAPABILITIES = ["multi_ack_detailed", "side-band-64k", "ofs-delta", "shallow", "no-progress"];
const DATA_BAND = 1;
/** Some hosts speak git's protocol only to a client whose name starts like this. */
const USER_AGENT = { "user-agent": "git/helmproof" };

/** The files of one commit, read over git's smart HTTP protocol. No git program runs, and so no hook or helper. */
export async function fetchCommit(url: URL, ref: string, remote: Remote): Promise<Map<string, MemoryFile>> {
  const { http, cache, settings, listings } = remote;
  const repository = asFolder(http.route(url));
  const credential = githubCredential(repository, settings);
  const holder = credential && `token for ${settings.github?.owner.toLowerCase()}`;
  const { bytes } = await cache.file({ key: [`git ${repository}`, ref], holder, isSifted: true }, async () => {
    const refsUrl = webUrl(`info/refs?service=${SERVICE}`, repository);
    const listing = await listings.get(refsUrl.href, () => http.fetch(refsUrl, { credential, headers: USER_AGENT }));
    const advertisement = parseAdvertisement(listing.body);
    const commit = commitOf(advertisement, ref);
    const fetch = async (): Promise<Buffer> => {
      // A repository that has moved redirects the first request, and expects the second at its new place.
      const reply = await http.fetch(webUrl(`../${SERVICE}`, listing.url), {
        credential,
        headers: {
          ...USER_AGENT,
          "content-type": `application/x-${SERVICE}-request`,
          accept: `application/x-${SERVICE}-result`,
        },
        body: packRequest(advertisement, commit),
      });
      return sifted(checkOut(packOf(reply.body, commit), commit));
    };
    return { id: commit, fetch };
  });
  return filesIn(bytes);
}

/** A host cannot be asked for an abbreviated commit, so finding one takes the whole history. */
function packRequest({ refs, capabilities }: Advertisement, commit: string): string {
  const isFull = commit.length === 40;
  const tips = [...refs].filter(([name]) => /^refs\/(heads|tags)\//.test(name)).map(([, id]) => id);
  const wanted = isFull ? [commit] : [...new Set(tips)];
  const shared = CAPABILITIES.filter((name) => capabilities.has(name));
  const lines = wanted.map((id, index) => ["want", id, ...(index === 0 ? shared : [])].join(" "));
  if (isFull && capabilities.has("shallow")) lines.push("deepen 1");
  return lines.map(packet).join("") + FLUSH + packet("done");
}

function packOf(answer: Buffer, commit: string): Buffer {
  const chunks = [...payloads(answer)].filter((payload) => payload[0] === DATA_BAND);
  if (chunks.length === 0) throw new SourceError(`its host would not send the commit ${commit}`);
  return Buffer.concat(chunks.map((chunk) => chunk.subarray(1)));
}
