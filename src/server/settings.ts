import { createPrivateKey } from "node:crypto";
import { existsSync } from "node:fs";
import { getPrivateKey } from "@probot/get-private-key";
import { type GitHubAddress, githubAddress } from "../github/api/connection.ts";
import { defaultAnalystLimits } from "./analysis/analysts.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";

const ROLES = ["all", "web", "worker"] as const;
const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
const ON_THE_APP_PAGE = "on the App's settings page, or register an App with `npm run setup`";

export type Settings = ReturnType<typeof readSettings>;

export interface SettingProblem {
  readonly setting: string;
  readonly detail: string;
  readonly remedy: string;
}

/** Names every wrong setting at once. It repeats no value, since a value may be a secret. */
export class SettingsError extends Error {
  constructor(readonly problems: readonly SettingProblem[]) {
    super(problems.map(({ setting, detail, remedy }) => `${setting} ${detail}. ${remedy}.`).join("\n"));
  }
}

/** Adds ./.env to the environment. What is already set there wins. */
export function loadEnvFile(): void {
  if (existsSync(".env")) process.loadEnvFile(".env");
}

export function readSettings(env: NodeJS.ProcessEnv) {
  const read = new Reader(env);
  const limits = defaultAnalystLimits();
  const { apiUrl, webUrl } = read.github();
  const settings = {
    appId: read.appId(),
    privateKey: read.privateKey(),
    webhookSecret: read.webhookSecret(),
    apiUrl,
    gitHost: new URL(webUrl).host,
    ...read.listener(),
    webhookProxy: read.url("WEBHOOK_PROXY_URL", ["https", "http"]),
    redisUrl: read.url("REDIS_URL", ["redis", "rediss"]),
    role: read.choice("HELMPROOF_ROLE", ROLES, "all"),
    logLevel: read.choice("LOG_LEVEL", LOG_LEVELS, "info"),
    metricsHost: env.HELMPROOF_METRICS_HOST || "127.0.0.1",
    metricsPort: read.port("HELMPROOF_METRICS_PORT"),
    advisory: read.flag("HELMPROOF_ADVISORY"),
    privateModules: read.flag("HELMPROOF_PRIVATE_MODULES"),
    docsUrl: read.url("HELMPROOF_DOCS_URL", ["https", "http"]),
    analysis: {
      threads: read.integer("HELMPROOF_THREADS", 1, 256) ?? limits.threads,
      seconds: read.integer("HELMPROOF_ANALYSIS_SECONDS", 1, 86_400) ?? limits.seconds,
      megabytes: read.integer("HELMPROOF_ANALYSIS_MEGABYTES", 32, 65_536) ?? limits.megabytes,
    },
    drainSeconds: read.integer("HELMPROOF_DRAIN_SECONDS", 0, 3600) ?? 20,
    catchUpMinutes: read.integer("HELMPROOF_CATCH_UP_MINUTES", 1, 10_080) ?? 120,
  };
  if (settings.role !== "all" && !env.REDIS_URL) {
    read.refuse("HELMPROOF_ROLE", "needs a shared queue", "Set REDIS_URL, or leave HELMPROOF_ROLE out");
  }
  if (settings.metricsPort === settings.port) {
    read.refuse("HELMPROOF_METRICS_PORT", "is the public port", "Choose another than PORT");
  }
  if (read.problems.length > 0) throw new SettingsError(read.problems);
  return settings;
}

/** Webhooks hold a repository's events, so they pass through a relay only if the operator names one. */
export function readSetupSettings(env: NodeJS.ProcessEnv) {
  const read = new Reader(env);
  const publicUrl = read.url("HELMPROOF_PUBLIC_URL", ["https", "http"]);
  const relay = read.url("WEBHOOK_PROXY_URL", ["https", "http"]);
  if (!env.HELMPROOF_PUBLIC_URL && !env.WEBHOOK_PROXY_URL) {
    read.refuse(
      "HELMPROOF_PUBLIC_URL",
      "is not set",
      "Give the address at which GitHub reaches this server. For a trial, set WEBHOOK_PROXY_URL instead, to a channel " +
        "from https://smee.io/new; every webhook then passes through that third party",
    );
  }
  const settings = {
    ...read.github(),
    ...read.listener(),
    organisation: env.GH_ORG,
    webhookUrl: publicUrl ? publicUrl.replace(/\/+$/, "") + WEBHOOK_PATH : (relay ?? ""),
  };
  if (read.problems.length > 0) throw new SettingsError(read.problems);
  return settings;
}

/** An empty variable counts as unset, since that is how compose files and .env leave one out. */
class Reader {
  readonly problems: SettingProblem[] = [];

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  refuse(setting: string, detail: string, remedy: string): undefined {
    this.problems.push({ setting, detail, remedy });
  }

  integer(name: string, least: number, most: number): number | undefined {
    const text = this.env[name];
    if (!text) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    return this.refuse(name, "is not valid", `Give a whole number from ${least} to ${most}`);
  }

  port(name: string): number | undefined {
    return this.integer(name, 1, 65_535);
  }

  choice<const T extends string>(name: string, choices: readonly T[], fallback: T): T {
    const choice = choices.find((each) => each === (this.env[name]?.toLowerCase() || fallback));
    return choice ?? this.refuse(name, "is not valid", `Give one of ${choices.join(", ")}`) ?? fallback;
  }

  flag(name: string): boolean {
    return ["true", "1"].includes(this.choice(name, ["true", "false", "1", "0"], "false"));
  }

  url(name: string, schemes: readonly string[]): string | undefined {
    const text = this.env[name];
    if (!text) return undefined;
    if (URL.canParse(text) && schemes.includes(new URL(text).protocol.slice(0, -1))) return text;
    return this.refuse(name, "is not valid", `Give a URL that starts with ${schemes.join(":// or ")}://`);
  }

  github(): GitHubAddress {
    const protocol = this.choice("GHE_PROTOCOL", ["https", "http"], "https");
    const host = this.env.GHE_HOST?.replace(/\/+$/, "");
    if (!host || (!/[/@?#]/.test(host) && URL.canParse(`https://${host}`))) return githubAddress(host, protocol);
    this.refuse("GHE_HOST", "is not valid", "Give the host alone, such as github.example.com or example.ghe.com");
    return githubAddress();
  }

  listener(): { host: string; port: number } {
    return { host: this.env.HOST || "localhost", port: this.port("PORT") ?? 3000 };
  }

  appId(): number {
    if (!this.env.APP_ID) this.refuse("APP_ID", "is not set", `Find the App ID ${ON_THE_APP_PAGE}`);
    return this.integer("APP_ID", 1, Number.MAX_SAFE_INTEGER) ?? 0;
  }

  privateKey(): string {
    const name = !this.env.PRIVATE_KEY && this.env.PRIVATE_KEY_PATH ? "PRIVATE_KEY_PATH" : "PRIVATE_KEY";
    if (!this.env[name]) {
      return this.refuse(name, "is not set, nor is PRIVATE_KEY_PATH", `Generate a key ${ON_THE_APP_PAGE}`) ?? "";
    }
    try {
      const key = getPrivateKey({ env: this.env }) ?? "";
      createPrivateKey(key);
      return key;
    } catch {
      return this.refuse(name, "gives no private key that can be read", "Give the whole .pem file from GitHub") ?? "";
    }
  }

  webhookSecret(): string {
    const secret = this.env.WEBHOOK_SECRET ?? "";
    const remedy = `Set a long random secret, both here and ${ON_THE_APP_PAGE}`;
    if (!secret) this.refuse("WEBHOOK_SECRET", "is not set, so anyone could send webhooks", remedy);
    if (secret === "development") this.refuse("WEBHOOK_SECRET", "is Probot's public default", remedy);
    return secret;
  }
}
