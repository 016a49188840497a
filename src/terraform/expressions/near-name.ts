import { nearestName } from "../../report/near-names.ts";
import type { Scope } from "./scope.ts";

/** A sentence to append to a message, if a known name is near. Any two very short names are. */
export function nearNameHint(name: string, known: () => Iterable<string>, scope: Scope): string {
  // Sound code fails inside `try` all the time, and nobody reads those messages.
  if (scope.strict || name.length <= 2) return "";
  const names = [...known()];
  scope.run.budget.spend(names.length);
  const near = nearestName(name, names);
  return near === undefined ? "" : ` Did you mean "${near}"?`;
}
