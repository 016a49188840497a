import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { EXIT } from "./exit-code.ts";
import { buildProgram } from "./program.ts";
import { tell } from "./terminal.ts";

// On a machine with much memory, V8 lets the heap grow to four times what is in use before it collects.
setFlagsFromString("--heap-growing-percent=50");
// Helm has the other processors, so threads that share so short a collection mostly wait for each other.
setFlagsFromString("--no-parallel-scavenge");
// A check is over before most optimised code has paid for its compiling, which takes a processor from helm.
setFlagsFromString("--no-turbo-inlining");
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");

// Node exits with 1 after a crash, which would read as "errors were found".
process.on("uncaughtException", (error) => {
  report(error);
  process.exit(EXIT.couldNotRun);
});

// A reader such as `head` may leave before all is written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

buildProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) report(error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
  });

/** Errors that are meant for the user are whole sentences. The language's own are bugs, where the stack helps. */
function report(error: unknown): void {
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  if (isBug) tell(`This is a bug in helmproof.\n${error.stack}`);
  else if (error instanceof Error) tell((process.env.HELMPROOF_DEBUG && error.stack) || error.message);
  else tell(String(error));
}
