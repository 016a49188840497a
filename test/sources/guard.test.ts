import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { guardedLookup, isAllowedHost, isPublicAddress, publicAddresses } from "../../src/sources/network/guard.ts";
import { packaged, repository } from "../support/sources/charts.ts";
import { redirect, serve } from "../support/sources/http.ts";
import { review, scratch } from "../support/sources/setup.ts";

const REFUSAL = "is not a public address, and the operator has not allowed it";

describe("as a function, which opens no connection", () => {
  const resolvingTo =
    (...addresses: string[]) =>
    async () =>
      addresses.map((address) => ({ address, family: 4 }));

  test.each([
    ...["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.169.254", "100.100.100.200"],
    ...["168.63.129.16", "192.0.0.192", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"],
    ...["::", "::1", "fe80::1", "fec0::1", "fd00:ec2::254", "ff02::1", "::ffff:10.0.0.1", "::7f00:1"],
    ...["64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "2001::1", "2001:db8::1", "", "host"],
  ])("%j is not public", (address) => {
    expect(isPublicAddress(address)).toBe(false);
  });

  test.each(["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8"])("%s is public", (address) => {
    expect(isPublicAddress(address)).toBe(true);
  });

  test("one private address among public ones refuses the host", async () => {
    await expect(publicAddresses("a.test", resolvingTo("8.8.8.8", "10.0.0.1"))).rejects.toThrow(`a.test ${REFUSAL}`);
  });

  test("a socket gets only checked addresses, also if DNS changes its answer", async () => {
    const answers = ["8.8.8.8", "10.0.0.1"];
    const lookup = promisify(guardedLookup(() => resolvingTo(answers.shift() ?? "")()));
    expect(await lookup("a.test", { all: true })).toEqual([{ address: "8.8.8.8", family: 4 }]);
    await expect(lookup("a.test", { all: true })).rejects.toThrow(REFUSAL);
  });

  test.each([
    ["https://charts.test:8443", true],
    ["https://evil-charts.test", false],
    ["https://a.b.corp.test", true],
    ["https://evilcorp.test", false],
    ["https://port.test", true],
    ["http://port.test", false],
    ["https://mirror.test/other", true],
    ["https://mirror.test:22", false],
  ])("%s is allowed: %s", (url, expected) => {
    const allowedHosts = ["Charts.test", "*.corp.test", "port.test:443"];
    const mirrors = [["oci://a.test", "oci://mirror.test/a"] as const];
    const settings = { cacheFolder: "", offline: false, publicOnly: true, allowedHosts, mirrors };
    expect(isAllowedHost(new URL(url), settings)).toBe(expected);
  });
});

describe("against servers on loopback", () => {
  test.each(["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])(
    "no kind of source reaches %s",
    async (name) => {
      const server = await serve({});
      const host = `${name}:${server.port}`;
      const { chart, module } = review({ publicOnly: true });
      const reasons = await Promise.all([
        chart({ repository: `http://${host}` }),
        chart({ repository: `oci://${host}` }),
        chart({ chart: `http://${host}/app.tgz` }),
        module(`git::http://${host}/a.git`),
        module(`http://${host}/a.zip`),
        module(`localhost:${server.port}/a/b/c`),
      ]);
      expect(reasons).toEqual(Array(6).fill(expect.stringContaining(REFUSAL)));
      expect(server.requests).toEqual([]);
    },
  );

  test("an allowed host cannot lead to another, by a redirect or by its index", async () => {
    const inner = await serve({ "/app-1.0.0.tgz": packaged("app") });
    const allowed = await serve({
      ...repository({ app: ["1.0.0"] }, "", `${inner.url}/`),
      "/moved.tgz": redirect(`${inner.url}/app-1.0.0.tgz`),
    });
    const { chart } = review({ publicOnly: true, allowedHosts: [allowed.host] });
    expect(await chart({ chart: `${allowed.url}/app-1.0.0.tgz` })).toBe("app 1.0.0");
    expect(await chart({ chart: `${allowed.url}/moved.tgz` })).toContain(REFUSAL);
    expect(await chart({ repository: allowed.url })).toContain(REFUSAL);
    expect(inner.requests).toEqual([]);
  });

  test("a proxy is no way round it", async () => {
    const [target, proxy] = [await serve({}), await serve({})];
    const { chart } = review({ publicOnly: true, proxy: { http: proxy.url } });
    expect(await chart({ repository: `http://localhost:${target.port}` })).toContain(REFUSAL);
  });

  test("nor is a cache that was filled without it", async () => {
    const [server, cacheFolder] = [await serve(repository({ app: ["1.0.0"] })), scratch()];
    expect(await review({ cacheFolder }).chart({ repository: server.url })).toBe("app 1.0.0");
    expect(await review({ cacheFolder, publicOnly: true }).chart({ repository: server.url })).toContain(REFUSAL);
  });
});
