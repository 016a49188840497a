import { type DestinationStream, type Logger, pino } from "pino";
import { statusOf } from "../github/requests.ts";
import { processGate } from "../secrets/gate.ts";
import { mapTexts } from "../secrets/markers.ts";

/** JSON escapes the controls below a space. These, which can steer a terminal or reorder a line, it leaves. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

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
  return `${hidden.replace(UNESCAPED_CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
}
