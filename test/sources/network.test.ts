import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Host } from "../../src/sources/network/host.ts";
import { mirrored } from "../../src/sources/network/url.ts";
import { repository } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { basic, certificate, lacks, review, run, scratch } from "../support/sources/setup.ts";

test("a silent host costs one wait, however many charts it has", async () => {
  const server = await serve(() => undefined);
  const { chart } = review({ timeoutMs: 300 });
  const ask = (index: number) => chart({ chart: `${server.url}/${index}.tgz` });
  const reasons = await Promise.all(Array.from({ length: 30 }, (_, index) => ask(index)));
  reasons.push(await ask(30), await ask(31));
  expect(reasons).toEqual(Array(32).fill(expect.stringContaining(`${server.host} did not answer within 0.3 s`)));
  expect(server.requests.length).toBeLessThanOrEqual(6);
});

test("a host that drips its answer is given up too", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const answer = new Host("drip.test", 1000).run((_, heard) => new Promise(() => setInterval(heard, 50))).catch(String);
  await vi.advanceTimersByTimeAsync(6000);
  expect(await answer).toContain("drip.test was too slow to send its answer");
});

test.each([
  [150, 20],
  [900, 3],
])("a host that takes %i ms of its second for each of 20 answers gives %i", async (delay, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const host = new Host("slow.test", 1000);
  let answers = 0;
  for (let index = 0; index < 20; index++) {
    host.run(() => new Promise((resolve) => setTimeout(resolve, delay))).then(() => answers++, String);
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(answers).toBe(expected);
});

test("a host that hangs up is named", async () => {
  const server = await serve((request) => request.socket.destroy());
  expect(await review().chart({ repository: server.url })).toContain(`the connection to ${server.host} failed`);
});

test("a mirror serves the index and the absolute URLs in it, and needs no other allowance", async () => {
  const original = await serve({});
  const mirror = await serve(repository({ app: ["1.0.0"] }, "/copy", `${original.url}/`));
  const { chart } = review({ publicOnly: true, mirrors: [[original.url, `${mirror.url}/copy/`]] });
  expect(await chart({ repository: original.url })).toBe("app 1.0.0");
  expect(original.requests).toEqual([]);
});

test.each([
  ["https://a.test/x", "https://m.test/a/x"],
  ["https://a.test/deep/x", "https://m.test/deep/x"],
  ["https://a.test.evil.test/x", "https://a.test.evil.test/x"],
])("%s is asked for at %s", (url, expected) => {
  const mirrors = [
    ["https://a.test", "https://m.test/a"] as const,
    ["https://a.test/deep/", "https://m.test/deep"] as const,
  ];
  expect(mirrored(url, mirrors)).toBe(expected);
});

test.skipIf(lacks("openssl"))("HTTPS goes through HTTPS_PROXY, and certificates are checked", async () => {
  const { key, cert } = await certificate(scratch());
  const routes = repository({ app: ["1.0.0"] });
  const origin = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) =>
    response.end(routes[request.url ?? ""]),
  );
  await once(origin.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void origin.close());
  const { port } = origin.address() as AddressInfo;

  const proxy = await serve({});
  const tunnels = new Set<string>();
  proxy.server.on("connect", (request, socket) => {
    tunnels.add(`${request.url} ${request.headers["proxy-authorization"]}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => undefined);
  });
  const fetch = async (env: object) => {
    const args = ["--import", "tsx", "test/support/sources/fetch-charts.ts", `https://localhost:${port}`, "1.0.0"];
    const common = { HOME: scratch(), HTTPS_PROXY: `http://a:b@${proxy.host}` };
    return (await run(process.execPath, args, { env: { ...common, ...env } })).stdout;
  };

  expect(await fetch({ NO_PROXY: "localhost" })).toContain("SELF_SIGNED_CERT");
  expect([...tunnels]).toEqual([]);
  expect(await fetch({ NODE_EXTRA_CA_CERTS: cert })).toContain('"ok":true');
  expect([...tunnels]).toEqual([`localhost:${port} ${basic("a:b")}`]);
});
