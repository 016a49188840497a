import { execFileSync } from "node:child_process";

/** Tests of the command line and the server run the built program, so it must match the sources. */
export default function setup() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
