import { once } from "node:events";
import { appendFileSync, chmodSync, existsSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { githubFetch } from "../github/api/connection.ts";
import { packageFile } from "../package-root.ts";
import { proxyFromEnv } from "../sources/settings.ts";
import { loadEnvFile, readSetupSettings } from "./settings.ts";
import { type Keys, registrationServer } from "./setup/registration.ts";

const ENV_FILE = ".env";
/** `serve` needs these too, and they may have been given for this command alone. */
const KEPT = ["GHE_HOST", "GHE_PROTOCOL", "WEBHOOK_PROXY_URL"];

/**
 * Registers an App from app.yml, and adds its keys to .env. Probot's own setup is not used: it sends webhooks through
 * smee.io unless it is told not to, and knows neither GHE.com nor a proxy.
 */
export async function setup(): Promise<void> {
  loadEnvFile();
  if (process.env.APP_ID) {
    throw new Error("APP_ID is set, so an App is registered. Run `npm start`, or remove APP_ID to register another.");
  }
  const settings = readSetupSettings(process.env);
  const manifest = parse(readFileSync(existsSync("app.yml") ? "app.yml" : packageFile("app.yml"), "utf8"));
  // GitHub gives the keys only once, so it must be certain before then that they can be saved.
  appendFileSync(ENV_FILE, "");
  chmodSync(ENV_FILE, 0o600);
  const fetch = await githubFetch(settings.apiUrl, proxyFromEnv(process.env));
  const server = registrationServer({ ...settings, manifest, fetch, save });
  await once(server.listen(settings.port, settings.host), "listening");
  console.log(`Open http://localhost:${settings.port} to register the App.`);
  await once(server, "close");
  console.log(`The App's keys are in ${ENV_FILE}. Install it in the browser, then run \`npm start\`.`);
}

/** Of two lines for one name, the last counts. The key is in base64, which every reader of such a file takes. */
function save({ id, pem, webhook_secret }: Keys): void {
  const kept = KEPT.filter((name) => process.env[name]).map((name) => `${name}=${process.env[name]}`);
  const lines = [`APP_ID=${id}`, `PRIVATE_KEY=${btoa(pem)}`, `WEBHOOK_SECRET=${webhook_secret ?? ""}`, ...kept];
  appendFileSync(ENV_FILE, `\n${lines.join("\n")}\n`);
}
