import { posix } from "node:path";
import { nearNames } from "../../report/near-names.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { MissingPath } from "../model.ts";
import type { Target } from "../target.ts";

/** Looks for what shows a missing file or folder to be a slip. `moduleFolder` is where its path is written. */
export function missingPath(path: string, moduleFolder: string, { charts, resource, base }: Target): MissingPath {
  const fromModule = posix.join(moduleFolder, posix.relative(resource.rootFolder, path));
  const folder = posix.dirname(path);
  const siblings = charts.kind(folder) === "folder" ? charts.list(folder).map(({ name }) => name) : [];
  return {
    path,
    isInModule: charts.kind(fromModule) !== undefined,
    nearName: nearNames(posix.basename(path), siblings)[0],
    wasInBase: base?.target.charts.kind(path) !== undefined,
  };
}

export function doubtAboutPath({ isInModule, nearName, wasInBase }: MissingPath): Phrase | undefined {
  return isInModule || nearName || wasInBase ? undefined : say`a pipeline may make it before Terraform runs`;
}
