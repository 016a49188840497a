import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, fetch } from "undici";
import type { Json, JsonObject } from "../../src/value/value.ts";

const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "Request", users: ["generator"], verbs: ["create"] }],
};

export interface Refusal {
  readonly field?: string;
  readonly message: string;
}

/** A throw-away kube-apiserver and etcd on loopback. Both programs come from PATH. */
export class ApiServer {
  private readonly folder = mkdtempSync(join(tmpdir(), "helmproof-kubernetes-"));
  private readonly token = randomUUID();
  private readonly dispatcher = new Agent({ connect: { rejectUnauthorized: false } });
  private readonly processes: ChildProcess[] = [];
  private url = "";

  async start(): Promise<void> {
    const [etcd, peer, port] = await freePorts(3);
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "prime256v1" });
    writeFileSync(join(this.folder, "key.pem"), privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(join(this.folder, "tokens.csv"), `${this.token},generator,1,system:masters\n`);
    writeFileSync(join(this.folder, "audit.json"), JSON.stringify(AUDIT_POLICY));
    await this.run("etcd", {
      "listen-client-urls": `http://127.0.0.1:${etcd}`,
      "advertise-client-urls": `http://127.0.0.1:${etcd}`,
      "listen-peer-urls": `http://127.0.0.1:${peer}`,
    });
    await this.run("kube-apiserver", {
      "etcd-servers": `http://127.0.0.1:${etcd}`,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": `${port}`,
      "allow-privileged": "true",
      "cert-dir": "certs",
      "token-auth-file": "tokens.csv",
      "endpoint-reconciler-type": "none",
      "service-cluster-ip-range": "10.0.0.0/16",
      "service-account-issuer": "https://localhost",
      "service-account-key-file": "key.pem",
      "service-account-signing-key-file": "key.pem",
      "disable-admission-plugins": "NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass,PodSecurity",
      "audit-policy-file": "audit.json",
      "audit-log-path": "audit.log",
    });
    this.url = `https://127.0.0.1:${port}`;
    await this.waitUntilReady();
  }

  async get<Body>(path: string): Promise<Body> {
    const response = await this.request(path);
    if (!response.ok) throw new Error(`GET ${path} gave ${response.status}.`);
    return (await response.json()) as Body;
  }

  /** Dry-runs a create. `id` finds the request in `decodedObjects`. */
  async tryCreate(path: string, object: Json): Promise<{ id: string; accepted: boolean; refusals: Refusal[] }> {
    const response = await this.request(`${path}?dryRun=All`, JSON.stringify(object));
    const status = (await response.json()) as { details?: { causes?: Refusal[] } };
    return {
      id: response.headers.get("audit-id") ?? "",
      accepted: response.ok,
      refusals: status.details?.causes ?? [],
    };
  }

  /** The audit log holds each object as the server's Go types and defaults left it, even if it was then refused. */
  decodedObjects(): Map<string, JsonObject> {
    const lines = readFileSync(join(this.folder, "audit.log"), "utf8").trim().split("\n");
    return new Map(lines.map((line) => JSON.parse(line)).map((event) => [event.auditID, event.requestObject]));
  }

  async stop(): Promise<void> {
    const running = this.processes.filter((child) => child.kill("SIGKILL"));
    await Promise.all([...running.map((child) => once(child, "exit")), this.dispatcher.destroy()]);
    rmSync(this.folder, { recursive: true });
  }

  private async run(program: string, flags: Record<string, string>): Promise<void> {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program, args, { cwd: this.folder, stdio: "ignore" });
    await once(child, "spawn");
    this.processes.push(child);
  }

  private async waitUntilReady(): Promise<void> {
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(500)) {
      const response = await this.request("/readyz").catch(() => undefined);
      if ((await response?.text()) === "ok") return;
    }
    throw new Error("kube-apiserver was not ready after two minutes.");
  }

  private request(path: string, body?: string) {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    return fetch(this.url + path, { method: body ? "POST" : "GET", body, headers, dispatcher: this.dispatcher });
  }
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
