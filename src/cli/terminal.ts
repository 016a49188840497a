import picocolors from "picocolors";
import { printableLines } from "../output/printable.ts";
import type { Colors, View } from "../output/view.ts";
import { processGate } from "../secrets/gate.ts";
import type { Checkout } from "./checkout.ts";

/** A message for the person, kept off standard output, which may be JSON. */
export function tell(message: string): void {
  process.stderr.write(`helmproof: ${printableLines(processGate().quote(message.trimEnd())).join("\n")}\n`);
}

export function terminalColors(): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";
  return picocolors.createColors(wanted && !NO_COLOR);
}

export function viewOf(checkout: Checkout): View {
  return {
    root: checkout.root,
    workspace: checkout.open(),
    display: (path) => checkout.display(path),
    colors: terminalColors(),
  };
}
const QUIET_MS = 1000;
const ERASE_LINE = "\r\x1b[K";

interface Screen {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** One line that counts up, on a terminal only, and only once the run has proved long. */
export function progressLine(screen: Screen): { update(done: number, total: number): void; clear(): void } {
  const started = Date.now();
  let isShown = false;
  return {
    update(done, total) {
      if (!screen.isTTY || process.env.TERM === "dumb" || Date.now() - started < QUIET_MS) return;
      screen.write(`${ERASE_LINE}Checked ${done} of ${total}`);
      isShown = true;
    },
    clear() {
      if (isShown) screen.write(ERASE_LINE);
    },
  };
}
