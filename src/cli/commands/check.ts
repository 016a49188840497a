import { FORMATS } from "../../output/formats.ts";
import { fails } from "../../output/verdict.ts";
import { Checkout } from "../checkout.ts";
import { analyse, withEngine } from "../engine.ts";
import { exitCodeOf } from "../exit-code.ts";
import type { Mending } from "../fix.ts";
import type { CheckOptions, ExitCode } from "../options.ts";
import { prepareRequest } from "../request.ts";
import { viewOf } from "../terminal.ts";

export async function check(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const checkout = new Checkout(process.cwd(), paths, options.varFile);
  const prepared = await prepareRequest(checkout, options);
  const { result, workspace, failure } = await withEngine(options, async (engine): Promise<Mending> => {
    if (!options.fix) return { result: await analyse(engine, prepared), workspace: prepared.request.workspace };
    const { fixAll } = await import("../fix.ts");
    return fixAll(checkout, async (files) => analyse(engine, await prepareRequest(checkout, options, files)));
  });
  const format = await FORMATS[options.format]();
  process.stdout.write(format(result, { ...viewOf(checkout), workspace }));
  if (failure) throw failure;
  return exitCodeOf(result, fails(result, prepared.request.config.failOn));
}
