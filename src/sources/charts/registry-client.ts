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
    const header = await this.#authorize(parseChallenge(reply.header("www-authenticate")));
    if (!header) return accepted(reply);
    this.#credential = { header, covers: (other) => isBelow(this.#base.href, other.href) };
    return accepted(await send());
  }

  async #authorize(challenge: Challenge): Promise<string | undefined> {
    if (challenge.scheme !== "bearer") return this.#login?.header;
    if (this.#login?.accessToken) return `Bearer ${this.#login.accessToken}`;
    const realm = webUrl(challenge.realm, this.#base);
    if (this.#login && !isSecure(realm) && realm.origin !== this.#base.origin) {
      throw new SourceError(`the registry wants its login sent unencrypted to ${shown(realm.host)}`);
    }
    const answer = jsonOf(await this.#requestToken(realm, challenge));
    const token = textAt(answer, "access_token") || textAt(answer, "token");
    return token && `Bearer ${token}`;
  }

  #requestToken(realm: URL, { service, scopes: demanded }: Challenge): Promise<Reply> {
    // Like Helm, it asks for what the registry demands, which may be another name, and for what it means to read.
    const own = `repository:${this.#name}:`;
    const scopes = demanded.some((scope) => scope.startsWith(own)) ? demanded : [...demanded, `${own}pull`];
    // A mirror of the token service is another host, and gets no login.
    const { header, refreshToken } = (this.#http.route(realm).origin === realm.origin && this.#login) || {};
    if (refreshToken) {
      const grant = { grant_type: "refresh_token", refresh_token: refreshToken, client_id: "helmproof" };
      const body = String(new URLSearchParams({ ...grant, service, scope: scopes.join(" ") }));
      return this.#http.fetch(realm, { headers: { "content-type": "application/x-www-form-urlencoded" }, body });
    }
    if (service) realm.searchParams.set("service", service);
    for (const scope of scopes) realm.searchParams.append("scope", scope);
    const credential = header ? { header, covers: (url: URL) => url.origin === realm.origin } : undefined;
    return this.#http.fetch(realm, { credential });
  }
}

/** A registry's WWW-Authenticate header. */
interface Challenge {
  /** In lower case. */
  readonly scheme: string;
  readonly realm: string;
  readonly service: string;
  readonly scopes: readonly string[];
}

const PARAMETER = /[ ,]([\w-]+) *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,"]*))/g;

/** A quoted value may hold commas, as `scope="repository:app:pull,push"` does. */
function parseChallenge(header: string): Challenge {
  const parameters = [...header.matchAll(PARAMETER)];
  const parameter = (wanted: string): string => {
    const [, , quoted, plain = ""] = parameters.find(([, name]) => name?.toLowerCase() === wanted) ?? [];
    return quoted?.replace(/\\(.)/g, "$1") ?? plain;
  };
  return {
    scheme: header.split(" ", 1).join("").toLowerCase(),
    realm: parameter("realm"),
    service: parameter("service"),
    scopes: parameter("scope").split(" ").filter(Boolean),
  };
}
