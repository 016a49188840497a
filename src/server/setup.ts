import { appendFileSync, copyFileSync, existsSync } from "node:fs";
import { run } from "probot";
import { packageFile } from "../package-root.ts";
import { loadEnvFile } from "./settings.ts";

/**
 * Starts Probot's page that registers an App from app.yml and writes its keys to .env.
 * Without HELMPROOF_PUBLIC_URL, Probot opens a channel at smee.io to get webhooks to this machine.
 */
export async function setup(): Promise<void> {
  loadEnvFile();
  if (process.env.APP_ID) {
    throw new Error("APP_ID is set, so an App is registered. Run `npm start`, or remove APP_ID to register another.");
  }
  const publicUrl = process.env.HELMPROOF_PUBLIC_URL;
  if (publicUrl) {
    if (!URL.canParse(publicUrl)) throw new Error("HELMPROOF_PUBLIC_URL is not valid. Give a URL with https://.");
    // Probot registers this address as it is, and opens no channel.
    process.env.WEBHOOK_PROXY_URL = `${publicUrl.replace(/\/+$/, "")}/api/github/webhooks`;
  }
  // Probot looks only in the current folder, and would register an App with no permissions.
  if (!existsSync("app.yml")) copyFileSync(packageFile("app.yml"), "app.yml");
  // Probot would create it readable by everyone.
  appendFileSync(".env", "", { mode: 0o600 });
  await run(() => {}, { env: { ...process.env, WEBHOOK_PROXY_URL: undefined } });
}
