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
