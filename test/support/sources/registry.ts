import { spawn } from "node:child_process";
import { sign, X509Certificate } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import type { RequestListener } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { endProcess, hasEnded, until } from "../processes.ts";
import { packaged } from "./charts.ts";
import { listen } from "./http.ts";
import { basic, certificate, helm, writeFiles } from "./setup.ts";

const REGISTRY_LOGIN = "robot:right-password";
export const REFRESH_TOKEN = "right-refresh-token";
const INDEX_TYPE = "application/vnd.oci.image.index.v1+json";

/** A real registry on loopback. Its token service lets anyone pull below public/, and the login do anything. */
export async function startRegistry() {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-registry-"));
  const { key, cert } = await certificate(folder);
  const tokens = await listen(tokenService(readFileSync(key), new X509Certificate(readFileSync(cert))));
  const config = {
    version: "0.1",
    storage: { inmemory: {} },
    http: { addr: "127.0.0.1:0" },
    auth: { token: { realm: `${tokens.url}/token`, service: "registry", issuer: "test", rootcertbundle: cert } },
  };
  writeFiles(folder, { "config.yml": JSON.stringify(config) });
  const child = spawn("docker-registry", ["serve", "config.yml"], { cwd: folder, env: { PATH: process.env.PATH } });
  let log = "";
  child.stdout.resume();
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const host = await until("the registry to listen", () => {
    if (hasEnded(child)) throw new Error(`The registry did not start: ${log}`);
    return /listening on (127\.0\.0\.1:\d+)/.exec(log)?.[1];
  });
  writeFiles(folder, { "login.json": JSON.stringify({ auths: { [host]: { auth: btoa(REGISTRY_LOGIN) } } }) });
  return {
    host,
    tokens,
    loginFile: join(folder, "login.json"),
    async push(path: string, name: string, version: string) {
      writeFiles(folder, { "chart.tgz": packaged(name, version) });
      await helm(folder, "push", "chart.tgz", `oci://${host}/${path}`, "--plain-http", "--registry-config=login.json");
    },
    /** Tags an image index of what other tags name. */
    async pushIndex(name: string, tag: string, listed: readonly string[]) {
      const grant = await fetch(`${tokens.url}/token?service=registry&scope=repository:${name}:pull,push`, {
        headers: { authorization: basic(REGISTRY_LOGIN) },
      });
      const authorization = `Bearer ${JSON.parse(await grant.text()).token}`;
      const url = (reference: string) => `http://${host}/v2/${name}/manifests/${reference}`;
      const describe = async (reference: string) => {
        const { headers } = await fetch(url(reference), {
          method: "HEAD",
          headers: { authorization, accept: `${INDEX_TYPE}, application/vnd.oci.image.manifest.v1+json` },
        });
        const [mediaType, digest] = [headers.get("content-type"), headers.get("docker-content-digest")];
        return { mediaType, digest, size: Number(headers.get("content-length")) };
      };
      const manifests = await Promise.all(listed.map(describe));
      const body = JSON.stringify({ schemaVersion: 2, mediaType: INDEX_TYPE, manifests });
      const put = await fetch(url(tag), {
        method: "PUT",
        headers: { authorization, "content-type": INDEX_TYPE },
        body,
      });
      if (!put.ok) throw new Error(`The registry refused the index: ${await put.text()}`);
    },
    async stop() {
      tokens.close();
      await endProcess(child, "SIGKILL");
      rmSync(folder, { recursive: true });
    },
  };
}

function tokenService(key: Buffer, cert: X509Certificate): RequestListener {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  return async (request, response) => {
    const form = new URLSearchParams((await text(request)) || request.url?.split("?")[1]);
    const isKnown =
      request.headers.authorization === basic(REGISTRY_LOGIN) || form.get("refresh_token") === REFRESH_TOKEN;
    const access = form.getAll("scope").flatMap((scope) => {
      const [type, name = "", actions = ""] = scope.split(":");
      if (isKnown) return [{ type, name, actions: actions.split(",") }];
      return name.startsWith("public/") ? [{ type, name, actions: ["pull"] }] : [];
    });
    const header = { typ: "JWT", alg: "RS256", x5c: [cert.raw.toString("base64")] };
    const claims = { iss: "test", aud: form.get("service"), exp: Math.floor(Date.now() / 1000) + 600, access };
    const signed = `${encode(header)}.${encode(claims)}`;
    const token = `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
    response.end(JSON.stringify(request.method === "POST" ? { access_token: token } : { token }));
  };
}
