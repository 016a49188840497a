import picocolors from "picocolors";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { summaryOf } from "../../src/github/check/summary.ts";
import { formatJson } from "../../src/output/json.ts";
import { changesText } from "../../src/output/text/changes.ts";
import { code, say } from "../../src/report/phrase.ts";

const view = { display: (path) => path, colors: picocolors.createColors(false) };
const NOTHING = { objects: [], folded: { versionLabels: 0, checksums: 0, random: 0 }, reason: null };
const change = (name, rest) => ({
  ...{ address: `helm_release.${name}`, root: ".", environments: [], chart: null, images: [], risks: [] },
  ...NOTHING,
  ...rest,
});
const upgrade = (name) => ({
  before: { name, version: "1.0.0", appVersion: "7" },
  after: { name, version: "2.0.0", appVersion: "8" },
});
const reportOf = (changes) => ({ findings: [], resources: [], notices: [], changes });
const terminal = (changes) => changesText(reportOf(changes), view).split("\n\n")[0].split("\n");
const markdown = (changes) =>
  summaryOf({ report: reportOf(changes), config: DEFAULT_CONFIG }, new Set(), { links: {} })
    .split("\n\n")[0]
    .split("\n");

const [OLD, NEW] = ["a", "b"].map((digit) => `@sha256:${digit.repeat(64)}`);
const WEB = change("web", {
  chart: upgrade("web"),
  images: [
    { before: null, after: "busybox" },
    { before: `r.io:5000/web:7${OLD}`, after: `r.io:5000/web:8${NEW}` },
  ],
  risks: [{ risk: "privileges", text: say`Deployment ${code("web")}: privileged` }],
});

test("opens the diff and the summary, and is in the JSON", () => {
  expect(terminal([WEB])).toEqual([
    "Chart         `web` `1.0.0` → `2.0.0`, app `7` → `8`",
    "Image         `r.io:5000/web` `7@aaaaaaa` → `8@bbbbbbb`",
    "Image         `busybox` `latest` is new",
    "Privileges    Deployment `web`: privileged",
  ]);
  expect(markdown([WEB])).toEqual(terminal([WEB]).map((line) => line.replace(/^(\w+) +/, "- **$1:** ")));
  expect(JSON.parse(formatJson(reportOf([WEB]), view)).changes).toEqual([
    { ...WEB, risks: [{ risk: "privileges", text: "Deployment `web`: privileged" }] },
  ]);
});

test("is left out where there is nothing to say", () => {
  expect(terminal([change("web")])).toEqual(["No object changes.", ""]);
});

test("says what was not compared", () => {
  expect(terminal([change("web", { reason: "It is out of reach." }), change("db")])).toEqual([
    "Not compared  its images and risks are not known · `helm_release.web`",
  ]);
});

test("fits fifty releases on a screen, and loses no kind of risk", () => {
  const long = "x".repeat(200);
  const changes = Array.from({ length: 50 }, (_, at) =>
    change(`${long}${at}`, {
      chart: upgrade(`chart${at}`),
      images: [
        { before: "proxy:1", after: "proxy:2" },
        { before: `${long}/app${at}:1`, after: `${long}/app${at}:2` },
      ],
      risks: [
        { risk: "rbac", text: say`${code(`role${at}`)}: ${code(Array(60).fill("pods").join(", "))}` },
        ...(at === 49 ? [{ risk: "data-loss", text: say`deletes ${code("db")}` }] : []),
      ],
    }),
  );
  const lines = terminal(changes);
  expect([lines.length, markdown(changes).length]).toEqual([22, 22]);
  expect(lines.filter((line) => line.length > 120)).toEqual([]);
  expect(lines).toEqual(
    expect.arrayContaining([
      "Chart         and 44 more",
      "Image         `proxy` `1` → `2` · 50 resources",
      expect.stringMatching(/^Image +`x+…x+\/app0` `1` → `2`$/),
      expect.stringMatching(/^Wider RBAC +`role0`: `(pods, )+pods,…` · `helm_releas.*x0`$/),
      expect.stringMatching(/^Data loss +deletes `db` · `helm_release.*x49`$/),
    ]),
  );
});

test("shows a chart's words as text", () => {
  const hostile = [change("web", { risks: [{ risk: "rbac", text: say`<b>@all\u001b[2J ${code("a`\n# b")}` }] })];
  expect(terminal(hostile)).toEqual(["Wider RBAC    <b>@all\\u001b[2J `a`\\n# b`"]);
  expect(markdown(hostile)).toEqual(["- **Wider RBAC:** `<b>@all\\u001b[2J` ``a`\\n# b``"]);
});
