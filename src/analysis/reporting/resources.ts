import { groupBy } from "../../collections.ts";
import type { ResourceResult } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import type { Context } from "../../resources/target.ts";
import { type Checked, homeOf, linesOf } from "../occurrence.ts";
import { addressOf, gateOf, throughGate } from "./gate.ts";

const NOTHING_CHECKED = new Set(["manifest-unknown", "internal-error"]);

/** A result for each instance. Environments in which it ends alike are listed as one. */
export async function resourceResults(checked: readonly Checked[], context: Context): Promise<ResourceResult[]> {
  const results: ResourceResult[] = [];
  for (const { target, diagnosed } of checked) {
    const { resource, environment, files } = target;
    const { unchecked, patched } = diagnosed;
    const { file, line } = linesOf(files, homeOf(target));
    const found: ResourceResult = {
      address: addressOf(target),
      type: resource.type,
      file,
      line,
      root: resource.rootFolder,
      environments: environment ? [environment] : [],
      checked: !unchecked ? "full" : NOTHING_CHECKED.has(unchecked.code) && !patched ? "skipped" : "partial",
      reason: unchecked?.reason ?? null,
      reasonCode: unchecked?.code ?? null,
    };
    results.push(unchecked ? throughGate(found, await gateOf([openResource(target, context)])) : found);
  }
  return withEnvironmentsJoined(results);
}

export function withEnvironmentsJoined<Each extends { readonly environments: readonly string[] }>(
  results: readonly Each[],
): Each[] {
  const alike = groupBy(results, (result) => JSON.stringify({ ...result, environments: [] }));
  return [...alike.values()].map((all) => ({
    ...all[0],
    environments: all.flatMap(({ environments }) => environments),
  }));
}
