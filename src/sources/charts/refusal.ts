import { SourceError } from "../error.ts";

/** What Helm itself would refuse, as opposed to what helmproof could not reach. Paths are the workspace's. */
export type ChartRefusal =
  | { readonly kind: "no-version"; readonly nearest: readonly string[] }
  | { readonly kind: "no-chart"; readonly nearest: readonly string[] }
  | { readonly kind: "not-a-chart"; readonly path: string }
  | { readonly kind: "no-path"; readonly path: string }
  | { readonly kind: "no-dependency"; readonly names: readonly string[] };

export class RefusedError extends SourceError {
  readonly refusal: ChartRefusal;

  constructor(message: string, refusal: ChartRefusal) {
    super(message);
    this.refusal = refusal;
  }
}

/** The same failure, with what Helm would say if that is known. */
export function refused(error: Error, refusal: ChartRefusal | undefined): Error {
  return refusal ? new RefusedError(error.message, refusal) : error;
}

/** The same failure, where Helm may get another answer than helmproof did. */
export function unproven(error: unknown): unknown {
  return error instanceof RefusedError ? new SourceError(error.message) : error;
}
