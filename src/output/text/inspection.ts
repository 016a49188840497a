import type { Inspection } from "../../analysis/engine.ts";
import { printable, printableLines } from "../printable.ts";
import type { View } from "../view.ts";
import { asText, indented, instanceName, paragraphs, placeName } from "./layout.ts";

const WIDEST_COLUMN = 60;

/** A row for each value: its path, type and text, and the line that it came from. */
export function valuesText(inspections: readonly Inspection[], view: View): string {
  const { bold, dim, cyan } = view.colors;
  const tables = inspections.map((inspection) => {
    const values = inspection.values ?? [];
    const column = (key: "path" | "type" | "text"): string[] => padded(values.map((value) => printable(value[key])));
    const [paths, types, texts] = [column("path"), column("type"), column("text")];
    const rows = values.map(
      (value, at) => `${paths[at]}  ${cyan(types[at])}  ${texts[at]}  ${dim(placeName(value, view))}`,
    );
    const body = rows.length > 0 ? rows : ["No values are set, so the chart's defaults apply."];
    return [bold(instanceName(inspection, view)), ...indented(body)];
  });
  return asText(paragraphs(tables));
}

/** One YAML stream, with a comment before each instance's objects. */
export function objectsText(inspections: readonly Inspection[], view: View): string {
  return asText(
    inspections.flatMap((inspection) => [
      "---",
      `# ${instanceName(inspection, view)}`,
      ...printableLines((inspection.objects ?? "").replace(/^---\n|\n$/g, "")),
    ]),
  );
}

function padded(cells: readonly string[]): string[] {
  const width = cells.reduce((widest, { length }) => (length > widest && length <= WIDEST_COLUMN ? length : widest), 0);
  return cells.map((cell) => cell.padEnd(width));
}
