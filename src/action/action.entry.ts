import { runAction } from "./run.ts";
import { workflowMessage } from "./runner.ts";

try {
  process.exitCode = (await runAction(process.env)) === "failure" ? 1 : 0;
} catch (error) {
  workflowMessage("error", error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
