import { changeCount, changesAsDiff } from "../../output/changes.ts";
import { counted } from "../../report/phrase.ts";
import type { ResourceChange } from "../../report/report.ts";
import { fenced, fitting, htmlCode, paragraphs, shorten } from "../markdown.ts";

const TEXT_BYTES = 60_000;
/** No resource gets less room than this: beyond some number, whole resources are left out instead. */
const LEAST_BYTES = 1500;
const LINE_CHARACTERS = 300;

/** The count, then a folded diff for each resource. It fits a check run's text, and says what was cut. */
export function clusterDiff(all: readonly ResourceChange[]): string | undefined {
  const changes = all.map((change) => ({ change, lines: linesOf(change) })).filter(({ lines }) => lines.length > 0);
  if (changes.length === 0) return undefined;
  const share = fairShare(changes.map(({ change, lines }) => Buffer.byteLength(folded(change, lines)) + lines.length));
  const blocks = changes.map(({ change, lines }) => {
    const shown = fitting(lines, share - Buffer.byteLength(folded(change, [])));
    const cut = lines.length - shown.length;
    return folded(change, cut > 0 ? [...shown, `# ${counted(cut, "more line")} cut to fit GitHub's limit`] : shown);
  });
  const shown = fitting(blocks, TEXT_BYTES + 4000);
  const left = blocks.length - shown.length;
  return paragraphs(
    `### In the cluster: ${changeCount(all)}`,
    ...shown,
    left > 0 && `${counted(left, "more resource")} did not fit. \`helmproof diff\` prints them all.`,
  );
}

function linesOf(change: ResourceChange): string[] {
  const text = changesAsDiff(change);
  return text === "" ? [] : text.split("\n").map((line) => shorten(line, LINE_CHARACTERS));
}

/** The most bytes that one diff may take, so that short diffs stay whole and long ones share the rest. */
function fairShare(sizes: readonly number[]): number {
  let room = TEXT_BYTES;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = room / (sizes.length - index);
    if (size > share) return Math.max(share, LEAST_BYTES);
    room -= size;
  }
  return Number.POSITIVE_INFINITY;
}

function folded(change: ResourceChange, lines: readonly string[]): string {
  const { address, root, environments, reason } = change;
  const where = [
    root !== "." && `in ${htmlCode(root)}`,
    environments.length > 0 && `for ${htmlCode(environments.join(", "))}`,
  ];
  const title = [htmlCode(address), ...where].filter(Boolean).join(" ");
  const count = reason ? "not compared" : changeCount([change]);
  return paragraphs(`<details><summary>${title}: ${count}</summary>`, fenced("diff", lines), "</details>");
}
