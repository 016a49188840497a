// Takes a folder through the real server and a stand-in for GitHub: a pull request, its review, and the fixes.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { packageFile } from "../src/package-root.ts";
import { counted } from "../src/report/phrase.ts";
import { pullEvent } from "../stand-in/events.ts";
import type { Pull } from "../stand-in/pull.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { ServerProcess } from "../test/support/server-process.ts";
import { filesOf } from "./files.ts";
import { pageOf } from "./page.ts";
import { printReview, step } from "./terminal.ts";
import { type ReviewView, viewOf } from "./view.ts";

const USAGE = "usage: npm run demo -- [DIR] [--html FILE]";
/** What the server needs in order to find the user's charts. Settings for a real App stay out. */
const PASSED_ON =
  /^(HOME$|XDG_|HELM_|DOCKER_CONFIG$|(HTTPS?|NO)_PROXY$|HELMPROOF_(CHARTS|CACHE|ALLOWED|MIRRORS|CRED))/i;

async function main(): Promise<void> {
  const options = { html: { type: "string" }, help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  if (positionals.length > 1) throw new Error(USAGE);
  // npm runs a script in the package's folder, and names the user's in INIT_CWD.
  const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const [folder] = positionals;
  const files = filesOf(folder === undefined ? packageFile("demo/example") : fromUser(folder));

  step("Starting helmproof, and a stand-in for GitHub on this machine");
  const github = await StandIn.start();
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const server = await ServerProcess.create({
    ...env,
    ...github.env,
    HELMPROOF_OFFLINE: process.env.HELMPROOF_OFFLINE,
    HELMPROOF_CRD_CATALOGUE: process.env.HELMPROOF_CRD_CATALOGUE,
  });
  try {
    await server.start();
    github.webhooks.url = server.webhookUrl;
    step(`Opening a pull request that adds ${folder ?? "demo/example"}`);
    const pull = github.createRepository("demo/infra").openPull(files);
    const first = await review(pull, "opened", github, server);
    if (values.html) writeFileSync(fromUser(values.html), pageOf(first));

    const committed = pull.commitSuggestions();
    if (committed > 0) {
      step(`Committing ${counted(committed, "suggestion")} to the pull request (no file on this machine changes)`);
      await review(pull, "synchronize", github, server);
    }
    if (values.html) step(`The first review is saved as ${values.html}`);
  } finally {
    await server.dispose();
    await github.close();
  }
}

async function review(pull: Pull, action: string, github: StandIn, server: ServerProcess): Promise<ReviewView> {
  await github.webhooks.deliver(pullEvent(pull, action));
  for (;;) {
    const check = pull.checks.find(({ status }) => status === "completed");
    if (check) {
      const view = viewOf(pull, check);
      printReview(view);
      return view;
    }
    if (!server.isRunning) throw new Error(`The server stopped:\n${server.output}`);
    await sleep(50);
  }
}

await main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(2);
});
