import { messageOf } from "../errors.ts";
import { runAction } from "./run.ts";
import { workflowMessage } from "./runner.ts";

try {
  process.exitCode = (await runAction(process.env)) === "failure" ? 1 : 0;
} catch (error) {
  workflowMessage("error", messageOf(error));
  process.exitCode = 1;
}
