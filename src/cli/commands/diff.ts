import { formatJson } from "../../output/json.ts";
import { changesText } from "../../output/text/changes.ts";
import { Checkout } from "../checkout.ts";
import { analyse, withEngine } from "../engine.ts";
import { type ExitCode, exitCodeOf } from "../exit-code.ts";
import type { ViewOptions } from "../options.ts";
import { plannerOf, prepareRequest } from "../request.ts";
import { viewOf } from "../terminal.ts";

export async function diff(paths: readonly string[], options: ViewOptions): Promise<ExitCode> {
  const checkout = new Checkout(process.cwd(), paths, options.varFile);
  const prepared = await prepareRequest(checkout, options);
  const report = await withEngine(options, async (engine) => {
    const { request, notices } = (await plannerOf(checkout, options, prepared, engine))(prepared);
    return analyse(engine, { request: { ...request, withChanges: true }, notices });
  });
  const format = options.format === "json" ? formatJson : changesText;
  process.stdout.write(format({ changes: [], ...report }, viewOf(checkout)));
  return exitCodeOf(report, false);
}
