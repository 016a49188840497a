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

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

interface StoredCrd {
  readonly status?: { readonly conditions?: readonly { type: string; status: string }[] | null };
}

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
  readonly kubeconfig = join(this.folder, "kubeconfig");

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
    const kubeconfig = {
      "current-context": "local",
      clusters: [{ name: "local", cluster: { server: this.url, "insecure-skip-tls-verify": true } }],
      users: [{ name: "local", user: { token: this.token } }],
      contexts: [{ name: "local", context: { cluster: "local", user: "local" } }],
    };
    writeFileSync(this.kubeconfig, JSON.stringify({ apiVersion: "v1", kind: "Config", ...kubeconfig }));
    await waitUntil("kube-apiserver was not ready", async () => {
      const response = await this.request("/readyz").catch(() => undefined);
      return (await response?.text()) === "ok";
    });
  }

  /** The CRDs are served during the work, and gone after it. */
  async withCrds(crds: readonly JsonObject[], work: () => Promise<void>): Promise<void> {
    const stored = async () => (await this.get<{ items: StoredCrd[] }>(CRDS)).items;
    const isServed = ({ status }: StoredCrd) =>
      status?.conditions?.some((each) => each.type === "Established" && each.status === "True");
    try {
      for (const crd of crds) {
        const response = await this.request(CRDS, JSON.stringify(crd));
        if (!response.ok) throw new Error(`A CRD was refused: ${await response.text()}`);
      }
      await waitUntil("A CRD was not served", async () => (await stored()).every(isServed));
      await work();
    } finally {
      await (await this.request(CRDS, undefined, "DELETE")).text();
      await waitUntil("A CRD was not gone", async () => (await stored()).length === 0);
    }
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

  private request(path: string, body?: string, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    return fetch(this.url + path, { method, body, headers, dispatcher: this.dispatcher });
  }
}

async function waitUntil(failure: string, holds: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(300)) {
    if (await holds()) return;
  }
  throw new Error(`${failure} after two minutes.`);
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
