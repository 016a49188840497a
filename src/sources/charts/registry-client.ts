import { SourceError, shown } from "../error.ts";
import type { Credential, RegistryLogin } from "../network/credentials.ts";
import type { Http } from "../network/http.ts";
import { accepted, jsonOf, type Reply } from "../network/reply.ts";
import { isBelow, isSecure, webUrl } from "../network/url.ts";
import { textAt } from "../untyped.ts";

/** Reads one repository of an OCI registry, and answers its demand for a login or a token. */
export class RegistryClient {
  readonly #http: Http;
  readonly #name: string;
  readonly #base: URL;
  readonly #login: RegistryLogin | undefined;
  #credential: Credential | undefined;

  /** `repository` is the registry's origin, with the repository's name as its path. */
  constructor(http: Http, repository: URL, login: RegistryLogin | undefined) {
    this.#http = http;
    this.#name = repository.pathname.slice(1);
    this.#base = new URL(`/v2/${this.#name}/`, repository);
    this.#login = login;
  }

  async get(path: string, accept = "*/*"): Promise<Reply> {
    const url = webUrl(path, this.#base);
    const send = () => this.#http.send(url, { headers: { accept }, credential: this.#credential });
    const reply = await send();
    // Only the registry itself may say where its login goes, and not a host that it redirects to.
    if (reply.status !== 401 || reply.url.origin !== this.#base.origin) return accepted(reply);
    const header = await this.#authorize(reply.header("www-authenticate"));
    if (!header) return accepted(reply);
    this.#credential = { header, covers: (other) => isBelow(this.#base.href, other.href) };
    return accepted(await send());
  }

  async #authorize(challenge: string): Promise<string | undefined> {
    if (!/^bearer /i.test(challenge)) return this.#login?.header;
    const parameter = (name: string): string => new RegExp(`[ ,]${name}="?([^",]*)`, "i").exec(challenge)?.[1] ?? "";
    const realm = webUrl(parameter("realm"), this.#base);
    if (this.#login && !isSecure(realm) && realm.origin !== this.#base.origin) {
      throw new SourceError(`the registry wants its login sent unencrypted to ${shown(realm.host)}`);
    }
    const answer = jsonOf(await this.#requestToken(realm, parameter("service")));
    const token = textAt(answer, "token") || textAt(answer, "access_token");
    return token && `Bearer ${token}`;
  }

  #requestToken(realm: URL, service: string): Promise<Reply> {
    const query = { service, scope: `repository:${this.#name}:pull` };
    const { header, refreshToken } = this.#login ?? {};
    if (refreshToken) {
      const form = { ...query, grant_type: "refresh_token", refresh_token: refreshToken, client_id: "helmproof" };
      const headers = { "content-type": "application/x-www-form-urlencoded" };
      return this.#http.fetch(realm, { headers, body: String(new URLSearchParams(form)) });
    }
    for (const [name, value] of Object.entries(query)) if (value) realm.searchParams.set(name, value);
    const credential = header ? { header, covers: (url: URL) => url.origin === realm.origin } : undefined;
    return this.#http.fetch(realm, { credential });
  }
}
