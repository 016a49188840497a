import { FORMATS } from "../../output/formats.ts";
import { fails } from "../../output/verdict.ts";
import { Checkout } from "../checkout.ts";
import { analyse, withEngine } from "../engine.ts";
import { exitCodeOf } from "../exit-code.ts";
import { fixAll } from "../fix.ts";
import type { CheckOptions, ExitCode } from "../options.ts";
import { prepareRequest } from "../request.ts";
import { viewOf } from "../terminal.ts";

export async function check(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const checkout = new Checkout(process.cwd(), paths, options.varFile);
  const prepared = await prepareRequest(checkout, options);
  const result = await withEngine(options, (engine) =>
    options.fix
      ? fixAll(checkout.root, async () => analyse(engine, await prepareRequest(checkout, options)))
      : analyse(engine, prepared),
  );
  const format = await FORMATS[options.format]();
  process.stdout.write(format(result, viewOf(checkout)));
  return exitCodeOf(result, fails(result, prepared.request.config.failOn));
}
