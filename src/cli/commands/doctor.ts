import { printableLines } from "../../output/printable.ts";
import { doctor as examine } from "../../server/doctor.ts";
import { EXIT, type ExitCode } from "../exit-code.ts";
import { terminalColors } from "../terminal.ts";

const STATUS_WIDTH = 9;

export async function doctor(): Promise<ExitCode> {
  const { green, yellow, red } = terminalColors();
  const paint = { ok: green, warning: yellow, problem: red };
  const checks = await examine();
  for (const { name, status, detail, remedy } of checks) {
    const lines = printableLines([`${name}: ${detail}`, remedy ?? []].flat().join("\n"));
    process.stdout.write(
      `${paint[status](status.padEnd(STATUS_WIDTH))}${lines.join(`\n${" ".repeat(STATUS_WIDTH)}`)}\n`,
    );
  }
  return checks.some(({ status }) => status === "problem") ? EXIT.failed : EXIT.passed;
}
