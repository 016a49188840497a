import { sha256 } from "../../digest.ts";
import { firstLineOf } from "../../errors.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { Memo, once } from "../../memo.ts";
import type { JsonObject } from "../../value/value.ts";
import { isSourceFailure, mebibytes, UnreachableError } from "../error.ts";
import type { Reply } from "../network/reply.ts";
import type { Remote } from "../remote.ts";
import { crdOfSchema, schemaIn } from "./conversion.ts";
import { type CustomType, checkIndex, customType, listedKind } from "./index-scan.ts";

export const CATALOGUE_URL = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/";

/** Shorter than for a chart, since a review does well enough without an answer. */
const DEFAULT_TIMEOUT_MS = 3000;

/** `reason` is a clause that follows "the public CRD catalogue". */
export type CatalogueAnswer =
  | { readonly ok: true; readonly crd: JsonObject }
  | { readonly ok: false; readonly why: "off" | "not-listed" | "unavailable"; readonly reason: string };

export const SWITCHED_OFF: CatalogueAnswer = { ok: false, why: "off", reason: "is switched off" };
const NOT_LISTED: CatalogueAnswer = { ok: false, why: "not-listed", reason: "does not list it" };

/** The public catalogue of CRDs. It is asked only for what its own index lists, so no private kind's name leaves. */
export class Catalogue {
  readonly #remote: Remote;
  readonly #answers = new Memo<Promise<CatalogueAnswer>>();
  readonly #index = once(async () => (await this.#file("index.yaml", checkIndex)).toString());
  #schemas = 0;
  #outage: UnreachableError | undefined;

  constructor(remote: Remote) {
    this.#remote = remote;
  }

  async crd(apiVersion: string, kind: string): Promise<CatalogueAnswer> {
    if (!this.#remote.settings.crdCatalogue) return SWITCHED_OFF;
    const type = customType(apiVersion, kind);
    if (!type) return NOT_LISTED;
    return this.#answers.get(`${apiVersion} ${kind}`, () =>
      this.#find(type).catch((error: unknown) => {
        if (!isSourceFailure(error)) throw error;
        return { ok: false, why: "unavailable", reason: `could not be read: ${firstLineOf(error)}` };
      }),
    );
  }

  async #find(type: CustomType): Promise<CatalogueAnswer> {
    const listed = await listedKind(await this.#index(), type);
    if (!listed) return NOT_LISTED;
    if (listed !== type.kind) return { ok: false, why: "not-listed", reason: `lists only ${listed}` };
    if (++this.#schemas > LIMITS.catalogueKinds)
      throw new LimitError(`this review has asked for more than the limit of ${LIMITS.catalogueKinds} kinds`);
    return { ok: true, crd: crdOfSchema(schemaIn(await this.#file(type.file, schemaIn)), type) };
  }

  /** `check` throws for a download that is not what it should be, which then replaces no copy. */
  async #file(path: string, check: (content: Buffer) => unknown): Promise<Buffer> {
    const url = this.#remote.http.route(new URL(path, CATALOGUE_URL));
    const question = { key: [url.href, "catalogue"], isSifted: true, changesSlowly: true };
    const file = await this.#remote.cache.file(question, async (etag) => {
      try {
        const reply = await this.#download(url, etag);
        if (!reply) return undefined;
        const { body } = reply;
        if (body.length > LIMITS.fileBytes)
          throw new LimitError(`${path} is larger than the limit of ${mebibytes(LIMITS.fileBytes)}`);
        check(body);
        return { id: sha256(body), etag: reply.header("etag"), fetch: async () => body };
      } catch (error) {
        // Nothing here is ever withdrawn or private, so an older copy serves whatever went wrong.
        throw isSourceFailure(error) ? new UnreachableError(error.message) : error;
      }
    });
    return file.bytes;
  }

  /** A host that has failed once is not asked again, so it costs one wait however it fails. */
  async #download(url: URL, etag: string | undefined): Promise<Reply | undefined> {
    if (this.#outage) throw this.#outage;
    const { http, settings } = this.#remote;
    const request = { headers: { "accept-encoding": "gzip" }, timeoutMs: settings.timeoutMs ?? DEFAULT_TIMEOUT_MS };
    return http.fetchIfChanged(url, etag, request).catch((error: unknown) => {
      if (error instanceof UnreachableError) this.#outage = error;
      throw error;
    });
  }
}
