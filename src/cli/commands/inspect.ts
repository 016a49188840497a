import type { Inspection } from "../../analysis/engine.ts";
import { printableJson } from "../../output/printable.ts";
import { objectsText, valuesText } from "../../output/text/inspection.ts";
import { instanceName } from "../../output/text/layout.ts";
import { isOwnFailure } from "../../output/verdict.ts";
import type { View } from "../../output/view.ts";
import { Checkout } from "../checkout.ts";
import { withEngine } from "../engine.ts";
import { afterOwnFailure, EXIT, type ExitCode } from "../exit-code.ts";
import type { AnalysisOptions, ViewOptions } from "../options.ts";
import { plannerOf, prepareRequest } from "../request.ts";
import { tell, viewOf } from "../terminal.ts";

export async function values(address: string, paths: readonly string[], options: ViewOptions): Promise<ExitCode> {
  const { inspections, view } = await inspect(address, paths, options);
  const known = withPart(inspections, "values", view);
  if (known.length === 0) return EXIT.couldNotRun;
  const asJson = ({ objects: _, root, values, ...rest }: Inspection) => ({
    ...rest,
    root: view.display(root),
    values: values?.map((value) => ({ ...value, file: view.display(value.file) })),
  });
  process.stdout.write(options.format === "json" ? printableJson(known.map(asJson)) : valuesText(known, view));
  return inspections.some(isOwnFailure) ? afterOwnFailure() : EXIT.passed;
}

export async function render(address: string, paths: readonly string[], options: AnalysisOptions): Promise<ExitCode> {
  const { inspections, view } = await inspect(address, paths, options);
  const known = withPart(inspections, "objects", view);
  process.stdout.write(objectsText(known, view));
  return known.length === inspections.length ? EXIT.passed : EXIT.couldNotRun;
}

async function inspect(address: string, paths: readonly string[], options: AnalysisOptions) {
  const checkout = new Checkout(process.cwd(), paths, options.varFile);
  const prepared = await prepareRequest(checkout, options);
  for (const { file, line, message } of prepared.notices) tell(`${checkout.display(file)}:${line}: ${message}`);
  const inspections = await withEngine(options, async (engine) => {
    const withPlan = await plannerOf(checkout, options, prepared, engine);
    return engine.inspect(withPlan(prepared).request, address);
  });
  if (inspections.length === 0) {
    throw new Error(`No resource has the address "${address}"; \`helmproof check --format json\` lists them all.`);
  }
  return { inspections, view: viewOf(checkout) };
}

/** The instances that have the part. The user is told of those that lack it. */
function withPart(inspections: readonly Inspection[], part: "values" | "objects", view: View): Inspection[] {
  for (const lacking of inspections.filter((inspection) => inspection[part] === undefined)) {
    tell(`${instanceName(lacking, view)} has no ${part} to show. ${lacking.reason ?? "It is not a Helm release."}`);
  }
  return inspections.filter((inspection) => inspection[part] !== undefined);
}
