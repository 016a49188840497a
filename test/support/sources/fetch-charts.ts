// A process of its own that fetches versions of the chart "app": fetch-charts.ts REPOSITORY VERSION...
import { sourceSettingsFromEnv } from "../../../src/sources/settings.ts";
import { Sources } from "../../../src/sources/sources.ts";
import { memoryWorkspace } from "../../../src/workspace/memory.ts";

const [repository, ...versions] = process.argv.slice(2);
const sources = new Sources(sourceSettingsFromEnv(process.env));
const request = { chart: "app", repository, devel: false, dependencyUpdate: false, rootFolder: "." };
const workspace = memoryWorkspace({});
console.log(
  JSON.stringify(await Promise.all(versions.map((version) => sources.chart({ ...request, workspace, version })))),
);
await sources.close();
