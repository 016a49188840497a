import type { JsonObject } from "../../src/value/value.ts";
import type { ApiServer } from "./api-server.ts";
import type { Kind } from "./open-api.ts";

/** For each group, one character for each of its objects: `.` if the server accepts it, and `x` if not. */
export async function askForVerdicts(
  server: ApiServer,
  kinds: readonly Kind[],
  groups: Iterable<{ readonly name: string; readonly objects: readonly JsonObject[] }>,
): Promise<[string, string][]> {
  const verdicts: [string, string][] = [];
  for (const { name, objects } of groups) {
    let marks = "";
    for (const object of objects) {
      const { url = "" } =
        kinds.find(({ apiVersion, kind }) => apiVersion === object.apiVersion && kind === object.kind) ?? {};
      marks += (await server.tryCreate(url, object)).accepted ? "." : "x";
    }
    verdicts.push([name, marks]);
  }
  return verdicts;
}
