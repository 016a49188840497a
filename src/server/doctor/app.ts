import { readFileSync } from "node:fs";
import type { ProbotOctokit } from "probot";
import { parse } from "yaml";
import { messageOf } from "../../errors.ts";
import { NO_RETRY, statusOf } from "../../github/api/requests.ts";
import { packageFile } from "../../package-root.ts";
import { configureProbot, fetchFor } from "../client/probot.ts";
import { createLog } from "../log.ts";
import { type Settings, WEBHOOK_PATH } from "../settings.ts";
import { type Check, ok, problem, warning } from "./check.ts";

const LEVELS = ["read", "write", "admin"];

type Permissions = Readonly<Record<string, string | undefined>>;

interface Manifest {
  readonly default_permissions: Permissions;
  readonly default_events: readonly string[];
}

/** Compares the App as GitHub knows it with app.yml. */
export async function checkApp(settings: Settings): Promise<Check[]> {
  const manifest: Manifest = parse(readFileSync(packageFile("app.yml"), "utf8"));
  const checks: Check[] = [];
  try {
    const Probot = configureProbot(settings, createLog("silent"), await fetchFor(settings.apiUrl, process.env));
    const octokit = await new Probot().auth();
    const { data: app } = await octokit.request("GET /app", NO_RETRY);
    checks.push(ok("GitHub", `Signed in at ${settings.apiUrl} as the App ${app?.slug}.`));
    checks.push(checkPermissions(app?.permissions ?? {}, manifest), checkEvents(app?.events ?? [], manifest));
    checks.push(await checkWebhook(octokit, settings));
    checks.push(await checkInstallations(octokit, manifest));
  } catch (error) {
    const remedy = [401, 404].includes(statusOf(error) ?? 0)
      ? "Make sure that APP_ID and the private key belong to one App, and that this machine's clock is right."
      : "Check GHE_HOST, HTTPS_PROXY and the network.";
    checks.push(problem("GitHub", `A call to ${settings.apiUrl} failed: ${messageOf(error)}`, remedy));
  }
  return checks;
}

function beyond(these: Permissions, those: Permissions): string[] {
  return Object.entries(these)
    .filter(([name, level]) => LEVELS.indexOf(level ?? "") > LEVELS.indexOf(those[name] ?? ""))
    .map(([name, level]) => `${name}: ${level}`);
}

function checkPermissions(granted: Permissions, { default_permissions: needed }: Manifest): Check {
  const name = "Permissions";
  const [missing, spare] = [beyond(needed, granted), beyond(granted, needed)];
  if (missing.length > 0) {
    return problem(name, `The App lacks ${missing.join(", ")}.`, 'Add them under "Permissions & events".');
  }
  if (spare.length > 0) {
    return warning(name, `The App does not need ${spare.join(", ")}.`, 'Lower them under "Permissions & events".');
  }
  return ok(name, "The App has what it needs, and no more.");
}

function checkEvents(subscribed: readonly string[], { default_events: needed }: Manifest): Check {
  const missing = needed.filter((event) => !subscribed.includes(event));
  return missing.length > 0
    ? problem("Events", `The App does not get ${missing.join(", ")}.`, 'Subscribe under "Permissions & events".')
    : ok("Events", `The App gets ${needed.join(", ")}.`);
}

async function checkWebhook(octokit: ProbotOctokit, { webhookProxy }: Settings): Promise<Check> {
  const name = "Webhook";
  const { data: hook } = await octokit.request("GET /app/hook/config", NO_RETRY);
  if (!hook.url || (hook.url !== webhookProxy && !hook.url.replace(/\/+$/, "").endsWith(WEBHOOK_PATH))) {
    const remedy = `On the App's settings page, set the webhook URL to this server's address and ${WEBHOOK_PATH}.`;
    return warning(name, `GitHub does not send webhooks to ${WEBHOOK_PATH}.`, remedy);
  }
  if (!hook.secret) {
    return problem(name, "GitHub signs no webhook.", "Enter WEBHOOK_SECRET's value on the App's settings page.");
  }
  const { data: deliveries } = await octokit.request("GET /app/hook/deliveries", { ...NO_RETRY, per_page: 1 });
  const status = deliveries[0]?.status_code;
  if (status === undefined || (status >= 200 && status < 300)) {
    return ok(name, `GitHub sends signed webhooks to ${new URL(hook.url).host}.`);
  }
  const remedy =
    status === 400
      ? "Make WEBHOOK_SECRET equal to the secret on the App's settings page."
      : "Make sure that the server runs, and that GitHub can reach it.";
  return warning(name, `The last webhook failed with status ${status}.`, remedy);
}

async function checkInstallations(octokit: ProbotOctokit, { default_permissions: needed }: Manifest): Promise<Check> {
  const name = "Installations";
  const installations = await octokit.paginate("GET /app/installations", { ...NO_RETRY, per_page: 100 });
  if (installations.length === 0) {
    return warning(name, "The App is installed nowhere.", 'Choose "Install App" on its settings page.');
  }
  const behind = installations
    .filter(({ permissions }) => beyond(needed, { ...permissions }).length > 0)
    .map(({ account, id }) => (account && "login" in account ? account.login : id));
  return behind.length > 0
    ? warning(name, `Permissions are missing at ${behind.join(", ")}.`, "An owner there must accept the App's request.")
    : ok(name, `The App has ${installations.length}, each with every permission.`);
}
