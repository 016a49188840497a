import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Engine } from "../analysis/engine.ts";
import type { AnalysisRequest } from "../analysis/request.ts";
import { LIMITS } from "../limits.ts";
import { readPlan } from "../terraform/plan/read.ts";
import type { Checkout } from "./checkout.ts";

/** What a plan adds to a request. */
type Planned = Pick<AnalysisRequest, "plan" | "writtenAt">;

/** Reads the plan, and finds the root module that it was made of. Throws a sentence if it cannot. */
export async function plannedBy(
  path: string,
  checkout: Checkout,
  request: AnalysisRequest,
  engine: Engine,
): Promise<Planned> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new Error(`--plan takes a file, and there is none named "${path}".`);
  // One byte past the limit shows that it is passed, also in a pipe.
  const file = readPlan(await buffer(createReadStream(path, { end: LIMITS.planBytes })), `"${path}"`);
  const plan = await engine.locate(request, {
    file,
    home: checkout.pathOf(dirname(resolve(path))),
    display: (each) => checkout.display(each),
    workspaceAt: (folder) => selectedWorkspace(join(checkout.root, folder)),
  });
  return {
    plan,
    writtenAt: (each) => statSync(join(checkout.root, each), { throwIfNoEntry: false })?.mtimeMs ?? Infinity,
  };
}

/** Terraform notes a workspace only once another than the default has been selected. */
function selectedWorkspace(folder: string): string | undefined {
  const { TF_WORKSPACE, TF_DATA_DIR } = process.env;
  const data = resolve(folder, TF_DATA_DIR || ".terraform");
  if (TF_WORKSPACE || !existsSync(data)) return TF_WORKSPACE || undefined;
  const note = join(data, "environment");
  return (statSync(note, { throwIfNoEntry: false })?.isFile() && readFileSync(note, "utf8").trim()) || "default";
}
