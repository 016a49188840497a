import { type LineChange, lineChanges } from "../edits/changed-lines.ts";
import { unlessPastLimit } from "../limits.ts";
import type { Subject } from "../resources/model.ts";
import { isRemote } from "../workspace/mount.ts";
import type { Span } from "../workspace/span.ts";

/** The edited line of a chart in the repository that is likeliest to take a template's object away, or rename it. */
export function editedChartLine({ target, base, chartPlaces = [] }: Subject, template: string): Span | undefined {
  const { files } = target;
  const folder = chartPlaces.find((place) => files.workspace.kind(place) === "folder");
  if (!base || folder === undefined || isRemote(folder) || !base.chartPlaces?.includes(folder)) return undefined;
  const textsOf = (path: string) =>
    [base.target.files, files].map((side) => unlessPastLimit(() => side.text(`${folder}/${path}`)) ?? "");
  const editsOf = (path: string): LineChange[] => {
    const [[before = "", after = ""], file] = [textsOf(path), files.workspace.realPath(`${folder}/${path}`)];
    return file ? lineChanges(before, after, file) : [];
  };
  const own = template.slice(template.indexOf("/") + 1);
  const [source = ""] = textsOf(own);
  // Its conditions and its name stand above its spec.
  const head = source.split(/^spec:/m)[0] ?? "";
  const isRead = (line: string): boolean =>
    [...line.matchAll(/^\s*(\w+):/g)].some(([, key]) => head.includes(`.${key}`));
  const [inTemplate, inValues] = [editsOf(own), editsOf("values.yaml")];
  const read = inValues.flatMap(({ added, removed, span }) => [
    ...added.filter((line) => isRead(files.slice(line)) && !removed.some((old) => old.trim() === files.slice(line))),
    ...(removed.some(isRead) ? [span] : []),
  ]);
  const spansOf = (edits: readonly LineChange[]) => edits.map(({ span }) => span);
  const stays = files.workspace.kind(`${folder}/${own}`) === "file";
  return [
    ...spansOf(inTemplate.filter(({ oldStart }) => oldStart < head.split("\n").length)),
    ...(stays ? [...read, ...spansOf([...editsOf("templates/_helpers.tpl"), ...inTemplate, ...inValues])] : []),
    ...spansOf(editsOf("Chart.yaml")),
  ].find((span) => span);
}
