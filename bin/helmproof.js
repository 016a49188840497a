#!/usr/bin/env node
import { runCheck } from "./check-script.js";

if (process.argv[2] === "check") runCheck();
else await import("../dist/cli.js");
