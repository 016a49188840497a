import { ChartError } from "../helm/chart-tree.ts";
import { LimitError } from "../limits.ts";
import type { Unchecked } from "./model.ts";

/** One resource that cannot be checked does not stop the others. A bug's message could hold a value, so it is not passed on. */
export function uncheckedAfter(error: unknown): Unchecked {
  if (error instanceof LimitError) return { code: "limit", reason: error.message.replace(/\.?$/, ".") };
  if (error instanceof ChartError) return { code: "chart-unavailable", reason: error.message };
  if (process.env.HELMPROOF_DEBUG) throw error;
  return { code: "internal-error", reason: "helmproof failed on this resource. HELMPROOF_DEBUG=1 shows why." };
}
