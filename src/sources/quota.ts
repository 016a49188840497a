import { LIMITS, LimitError } from "../limits.ts";
import { mebibytes } from "./error.ts";

/** Counts what one chart or module unpacks to. Charge it before the bytes are made. */
export class Quota {
  #files = 0;
  #bytes = 0;

  addFile(bytes: number): void {
    if (++this.#files > LIMITS.packageFiles) {
      throw new LimitError(`it has more than the limit of ${LIMITS.packageFiles} files`);
    }
    this.addBytes(bytes);
  }

  addBytes(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > LIMITS.unpackedBytes) throw tooLargeUnpacked();
  }
}

export function tooLargeUnpacked(): LimitError {
  return new LimitError(`it unpacks to more than the limit of ${mebibytes(LIMITS.unpackedBytes)}`);
}

/** Counts bytes over a whole review, since many sources that each keep to their limits can still add up. */
export class ReviewQuota {
  readonly #what: string;
  #bytes = 0;

  constructor(what: string) {
    this.#what = what;
  }

  spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > LIMITS.sourceBytesPerReview) {
      throw new LimitError(`this review's ${this.#what} passed the limit of ${mebibytes(LIMITS.sourceBytesPerReview)}`);
    }
  }
}
