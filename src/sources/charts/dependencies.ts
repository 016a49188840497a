import { distinctBy } from "../../collections.ts";
import { firstLineOf } from "../../errors.ts";
import { checkPackage } from "../archive.ts";
import { SourceError } from "../error.ts";
import { itemsAt, loadYaml, textAt } from "../untyped.ts";

export interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
}

type Files = ReadonlyMap<string, Buffer>;

/** What a chart declares and its charts/ folder lacks. Like Helm, it compares names alone. */
export async function missingDependencies(files: Files): Promise<Dependency[]> {
  const file = files.has("requirements.yaml") ? "requirements.yaml" : "Chart.yaml";
  const content = files.get(file);
  if (!content?.includes("dependencies")) return [];
  const declared = itemsAt(await readMetadata(file, content), "dependencies").map((item) => ({
    name: textAt(item, "name"),
    version: textAt(item, "version"),
    repository: textAt(item, "repository"),
  }));
  const present = await subchartNames(files);
  const missing = declared.filter(({ name }) => !present.has(name));
  // A chart may be declared several times, under aliases.
  return distinctBy(missing, (item) => JSON.stringify(item));
}

async function subchartNames(files: Files): Promise<Set<string>> {
  const names = new Set<string>();
  for (const [path, content] of files) {
    let metadata: Buffer | undefined;
    if (/^charts\/[^/._][^/]*\/Chart\.yaml$/.test(path)) metadata = content;
    if (/^charts\/[^/._][^/]*\.tgz$/.test(path)) metadata = await checkPackage(content);
    if (metadata) names.add(textAt(await readMetadata(path, metadata), "name"));
  }
  return names;
}

function readMetadata(file: string, content: Buffer): Promise<unknown> {
  return loadYaml(content).catch((error) => {
    throw new SourceError(`its ${file} is not valid YAML: ${firstLineOf(error)}`);
  });
}
