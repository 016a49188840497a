import { join } from "node:path";
import { sha256 } from "../../digest.ts";
import { ChartError } from "../../helm/chart-tree.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { Memo, once } from "../../memo.ts";
import { isSourceFailure } from "../error.ts";
import { ReviewQuota } from "../quota.ts";
import { bytesOnDisk } from "../shelf.ts";
import type { Store } from "../store.ts";

/** The workspace's charts, as helm needs them. They can hold secrets, so they never go to the shared cache. */
export class ChartCopies {
  readonly #store: Store;
  readonly #copies = new Memo<ChartFiles>();
  readonly #budget = new ReviewQuota("local charts");

  constructor(store: Store) {
    this.#store = store;
  }

  /** `top` is the file or folder among `files` that is the chart. Nothing is written until its path is asked for. */
  of(files: ReadonlyMap<string, Buffer>, top: string): ChartFiles {
    const digest = sha256([...files].map(([name, bytes]) => `${name}\0${sha256(bytes)}`).join("\0"));
    return this.#copies.get(digest, () => {
      this.#budget.spend(bytesOnDisk(files));
      const write = once(() => join(this.#write(digest, files), top));
      return {
        digest,
        get path() {
          return write();
        },
      };
    });
  }

  #write(digest: string, files: ReadonlyMap<string, Buffer>): string {
    try {
      return this.#store.addPrivateFolder(["local chart", digest], files);
    } catch (error) {
      throw isSourceFailure(error) ? new ChartError(`The chart could not be read: ${error.message}.`) : error;
    }
  }
}
