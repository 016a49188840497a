import { oncePer } from "../memo.ts";
import type { Chart } from "./chart.ts";
import { looksUp } from "./template-code.ts";

export const ASKS_FOR_REVISION = /\.Release\.(IsInstall|IsUpgrade|Revision)\b/;

/**
 * Whether a render as an upgrade tells more than one as an install, which the base can share. A chart that looks things
 * up mostly stops an upgrade in which it finds nothing, as it would here.
 */
export const tellsUpgrades = oncePer((chart: Chart): boolean => {
  const templates = [...chart.templates().values()];
  return templates.some((text) => ASKS_FOR_REVISION.test(text)) && !templates.some(looksUp);
});
