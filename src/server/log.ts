import { type DestinationStream, type Logger, pino } from "pino";
import { statusOf } from "../github/api/requests.ts";
import { printable } from "../output/printable.ts";
import { processGate } from "../secrets/gate.ts";
import { mapTexts } from "../secrets/markers.ts";

/** One JSON object for each line, on standard output. */
export function createLog(level: string, destination?: DestinationStream): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
      hooks: { streamWrite: harmless },
    },
    destination,
  );
}

/** Errors of Octokit and Probot carry whole requests and payloads, which stay out of the log. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { type: error.name, message: error.message, status: statusOf(error), stack: error.stack };
}

function harmless(line: string): string {
  const hidden = JSON.stringify(mapTexts(JSON.parse(line), (text) => processGate().quote(text)));
  // JSON escapes only the controls below a space, and others can steer a terminal or reorder a line too.
  return `${printable(hidden)}\n`;
}
