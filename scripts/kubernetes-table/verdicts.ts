import type { ApiServer } from "./api-server.ts";
import { mutatedFields } from "./mutations.ts";
import type { Kind } from "./open-api.ts";

/** For each field, one character for each of its mutations: `.` if the server accepts it, and `x` if not. */
export async function askForVerdicts(server: ApiServer, kinds: readonly Kind[]): Promise<[string, string][]> {
  const verdicts: [string, string][] = [];
  for (const { name, objects } of mutatedFields()) {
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
