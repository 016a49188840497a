import { SourceError, shown } from "../error.ts";
import { jsonOf } from "../network/reply.ts";
import { asFolder, webUrl } from "../network/url.ts";
import type { Remote } from "../remote.ts";
import { itemsAt, textAt } from "../untyped.ts";

export interface RegistryModule {
  readonly version: string;
  /** Where its files are: a git or archive source. */
  readonly source: string;
}

/** Follows Terraform's module registry protocol. */
export async function resolveInRegistry(
  { host, name }: { readonly host: string; readonly name: string },
  constraint: string,
  remote: Remote,
): Promise<RegistryModule> {
  const discovery = remote.http.route(webUrl(`https://${host}/.well-known/terraform.json`));
  const question = { key: [discovery.href, name, constraint] };
  const answer = await remote.cache.text(question, async () => {
    const base = webUrl(`${name}/`, await discover(discovery, remote));
    const version = await chooseVersion(base, constraint, remote);
    return { id: `${version} ${await locate(base, version, remote)}` };
  });
  const space = answer.indexOf(" ");
  return { version: answer.slice(0, space), source: answer.slice(space + 1) };
}

async function discover(discovery: URL, { http, listings }: Remote): Promise<URL> {
  const reply = await listings.get(discovery.href, () => http.fetch(discovery));
  const service = textAt(jsonOf(reply), "modules.v1");
  if (!service) throw new SourceError(`${shown(discovery.host)} is not a module registry`);
  return asFolder(webUrl(service, reply.url));
}

async function chooseVersion(base: URL, constraint: string, { http, listings }: Remote): Promise<string> {
  const url = webUrl("versions", base);
  const [module] = itemsAt(jsonOf(await listings.get(url.href, () => http.fetch(url))), "modules");
  const offered = itemsAt(module, "versions").map((item) => textAt(item, "version"));
  const { chooseModuleVersion } = await import("./constraint.ts");
  const version = chooseModuleVersion(offered, constraint);
  if (!version) throw new SourceError("its registry has no version that matches");
  return version;
}

async function locate(base: URL, version: string, { http }: Remote): Promise<string> {
  const reply = await http.fetch(webUrl(`./${version}/download`, base));
  // OpenTofu's registry answers in the body.
  const source = reply.header("x-terraform-get") || (reply.status === 200 ? textAt(jsonOf(reply), "location") : "");
  if (!source) throw new SourceError("its registry does not say where its files are");
  return /^\.{0,2}\//.test(source) ? webUrl(source, reply.url).href : source;
}
