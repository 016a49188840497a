import type { Format } from "./view.ts";

/** The values of `--format`. Each is loaded only when it is asked for. */
export const FORMATS = {
  text: async () => (await import("./text/report.ts")).formatText,
  json: async () => (await import("./json.ts")).formatJson,
  sarif: async () => (await import("./sarif/log.ts")).formatSarif,
  github: async () => (await import("./annotations.ts")).workflowCommands,
  rdjson: async () => (await import("./rdjson.ts")).formatRdjson,
} satisfies Record<string, () => Promise<Format>>;

export type FormatName = keyof typeof FORMATS;
