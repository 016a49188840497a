import { plainText } from "../report/phrase.ts";
import type { Finding } from "../report/report.ts";

/** Such as "1 error" or "2 errors". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A finding as plain lines, for formats that have one text field. */
export function findingText({ title, journey, remedy, environments }: Finding): string {
  return [
    plainText(title),
    ...journey.map(({ label, text }) => `${label}: ${plainText(text)}`),
    ...(environments.length > 0 ? [`Environments: ${environments.join(", ")}`] : []),
    plainText(remedy),
  ]
    .filter((line) => line !== "")
    .join("\n");
}
