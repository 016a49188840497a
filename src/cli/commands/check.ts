import { FORMATS } from "../../output/formats.ts";
import { fails } from "../../output/verdict.ts";
import type { PlanFile } from "../../terraform/plan/file.ts";
import { Checkout } from "../checkout.ts";
import { analyse, withEngine } from "../engine.ts";
import { type ExitCode, exitCodeOf } from "../exit-code.ts";
import type { Mending } from "../fix.ts";
import type { CheckOptions } from "../options.ts";
import { plannerOf, prepareRequest } from "../request.ts";
import { tell, viewOf } from "../terminal.ts";

export async function check(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const checkout = new Checkout(process.cwd(), paths, options.varFile);
  const prepared = await prepareRequest(checkout, options);
  let plan: PlanFile | undefined;
  const { result, workspace, failure } = await withEngine(options, async (engine): Promise<Mending> => {
    const withPlan = await plannerOf(checkout, options, prepared, engine);
    plan = withPlan(prepared).request.plan?.environments[0]?.plan?.file;
    if (!options.fix)
      return { result: await analyse(engine, withPlan(prepared)), workspace: prepared.request.workspace };
    const { fixAll } = await import("../fix.ts");
    return fixAll(checkout, async (files) => analyse(engine, withPlan(await prepareRequest(checkout, options, files))));
  });
  const format = await FORMATS[options.format]();
  process.stdout.write(format(result, { ...viewOf(checkout), workspace }));
  if (failure) throw failure;
  const hasFailed = fails(result, prepared.request.config.failOn);
  if (plan && result.fixed?.length) tell("The code is no longer that of the plan, so plan again before you apply.");
  else if (plan?.hasFailed && !hasFailed)
    throw new Error("Terraform stopped while it made the plan, so that cannot be applied.");
  else if (plan && result.resources.length === 0) tell("The plan creates and updates no release or manifest.");
  return exitCodeOf(result, hasFailed);
}
