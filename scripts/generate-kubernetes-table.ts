// Writes data/kubernetes.json, and the verdicts that the tests hold the checks to, from a real API server.
// It needs kube-apiserver and etcd on PATH.
import { writeFileSync } from "node:fs";
import { packageFile } from "../src/package-root.ts";
import { ApiServer } from "./kubernetes-table/api-server.ts";
import { mutatedFields, VERDICTS_FILE } from "./kubernetes-table/mutations.ts";
import { readOpenApi } from "./kubernetes-table/open-api.ts";
import { probeTypes } from "./kubernetes-table/probe.ts";
import { TWIN_VERDICTS_FILE, TWINS } from "./kubernetes-table/twins.ts";
import { askForVerdicts } from "./kubernetes-table/verdicts.ts";

/** One entry to a line, so that a new version gives a readable diff. */
function lines(entries: [string, unknown][]): string {
  const sorted = entries.map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`).sort();
  return `{\n${sorted.join(",\n")}\n}`;
}

const server = new ApiServer();
try {
  await server.start();
  const { major, minor } = await server.get<{ major: string; minor: string }>("/version");
  const { kinds, types } = await readOpenApi(server);
  await probeTypes(server, kinds, types);
  const kindLines = lines(
    kinds.map(({ apiVersion, kind, type, namespaced }) => [`${apiVersion}/${kind}`, { type, namespaced }]),
  );
  const table = `{"version":"${major}.${minor}","kinds":${kindLines},"types":${lines(Object.entries(types))}}\n`;
  writeFileSync(packageFile("data/kubernetes.json"), table);
  writeFileSync(VERDICTS_FILE, `${lines(await askForVerdicts(server, kinds, mutatedFields()))}\n`);
  const twins = TWINS.map(({ name, refused, accepted }) => ({ name, objects: [...refused, ...accepted] }));
  writeFileSync(TWIN_VERDICTS_FILE, `${lines(await askForVerdicts(server, kinds, twins))}\n`);
  console.log(`Kubernetes ${major}.${minor}: ${kinds.length} kinds, ${Object.keys(types).length} types.`);
} finally {
  await server.stop();
}
