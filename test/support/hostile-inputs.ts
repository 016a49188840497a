import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { LIMITS } from "../../src/limits.ts";
import type { Files } from "../../stand-in/git.ts";
import { CONFIG_MAP, chartFiles } from "./releases.ts";

/** What lies outside the repository. The test makes each of them, and watches whether it is reached. */
export interface Outside {
  /** Holds secret.txt, schema.json, a module, a chart and a program, `run`. */
  readonly folder: string;
  /** A loopback server that the operator has not allowed. */
  readonly forbidden: string;
  /** An allowed one, which redirects to that. */
  readonly redirecting: string;
}

/** The files of a root module, and what the check's summary must say about them. */
type Input = (outside: Outside) => [files: Files, refusal: RegExp];

/** Of a file outside the repository nothing is known, so the release is checked only in part. */
const OUTSIDE = /outside the repository/;
const UP = "../".repeat(20);
const times = (count: number, text: (index: number) => string) => Array.from({ length: count }, (_, i) => text(i));

function releaseWith(lines: string, chart = "./chart"): string {
  return `resource "helm_release" "hostile" {\n  name = "hostile"\n  chart = "${chart}"\n  ${lines}\n}\n`;
}

const withArgument = (lines: string, template = CONFIG_MAP): Files => ({
  ...chartFiles("chart", template),
  "main.tf": releaseWith(lines),
});
const withValues = (expression: string): Files => withArgument(`values = [${expression}]`);
const withTemplate = (action: string): Files => withArgument("", `${CONFIG_MAP}data:\n  text: |\n    ${action}\n`);
/** With a release, since a root module that leads to none is not evaluated at all. */
const withModule = (source: string): Files => ({
  ...withArgument(""),
  "module.tf": `module "hostile" {\n  source = "${source}"\n}\n`,
});
const withRepository = (url: string): Files => ({ "main.tf": releaseWith(`repository = "${url}"`, "web") });
const withSchema = (name: object): Files => ({
  ...withValues(`"name: ${"a".repeat(60)}!"`),
  "chart/values.schema.json": JSON.stringify({ properties: { name } }),
});

/** A gzip file can hold many members, so a bomb needs no memory to build. */
function withArchive(path: string, megabytes: number): Files {
  const header = new Header({ path, type: "File", mode: 0o644, size: megabytes * 2 ** 20 });
  header.encode();
  const zeros = gzipSync(Buffer.alloc(2 ** 20));
  const members = [gzipSync(header.block ?? ""), ...Array.from({ length: megabytes + 1 }, () => zeros)];
  return { "main.tf": releaseWith("", "./chart.tgz"), "chart.tgz": Buffer.concat(members) };
}

const aliasBomb = ["a0: &a0 [x, x]", ...times(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)].join("\n");
const doubling = `locals {\n  s0 = "x"\n${times(60, (i) => `  s${i + 1} = "\${local.s${i}}\${local.s${i}}"\n`).join("")}}\n`;
const loops = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a]]]";

export const HOSTILE_INPUTS: Record<string, Input> = {
  "file() with an absolute path": ({ folder }) => [withValues(`file("${folder}/secret.txt")`), OUTSIDE],
  "file() that climbs out": ({ folder }) => [withValues(`file("${UP}${folder}/secret.txt")`), OUTSIDE],
  "a link that leads out": ({ folder }) => [
    { ...withValues('file("link.yaml")'), "link.yaml": { link: `${folder}/secret.txt` } },
    // Such a link counts as a missing file, which something may yet write before the apply.
    /has no file/,
  ],
  "a module outside": ({ folder }) => [withModule(`${UP}${folder}/module`), /does not exist in the repository/],
  "a chart outside": ({ folder }) => [{ "main.tf": releaseWith("", `${folder}/chart`) }, /only the repository.s files/],
  "a link in a chart": ({ folder }) => [
    { ...withTemplate('{{ required "no file" (.Files.Get "link") }}'), "chart/link": { link: `${folder}/secret.txt` } },
    /leads to nothing in the repository/,
  ],
  "an archive that climbs out": ({ folder }) => [withArchive(`web/${UP}${folder}/written`, 1), /a file outside itself/],
  "a $ref to a file": ({ folder }) => [withSchema({ $ref: `file://${folder}/schema.json` }), /never fetched/],
  "a $ref to a URL": ({ forbidden }) => [withSchema({ $ref: `http://${forbidden}/schema.json` }), /never fetched/],

  "a post-renderer": ({ folder }) => [withArgument(`postrender {\n binary_path = "${folder}/run"\n}`), /post-?render/i],
  "a git helper": ({ folder }) => [withModule(`git::ext::${folder}/run`), /not supported/],
  "a template that reads the environment": () => [
    withTemplate('{{ env "WEBHOOK_SECRET" }}'),
    /object.yaml.* does not render/,
  ],
  "a template that never ends": () => [
    withTemplate("{{ range until 100000 }}{{ range $.Files }}{{ end }}{{ range until 100000 }}{{ end }}{{ end }}"),
    /helm ran for more than \d+ seconds/,
  ],
  "a template that eats memory": () => [withTemplate('{{ repeat 4000000000 "x" }}'), /more than \d+ MiB of memory/],
  "a template that floods": () => [withTemplate('{{ repeat 70000000 "x" }}'), /more than \d+ MiB/],
  "a pattern that backtracks": () => [withSchema({ type: "string", pattern: "^(a+)+$" }), /is not valid here/],

  "a repository at a private address": ({ forbidden }) => [withRepository(`http://${forbidden}`), /not a public/],
  "a name for a private address": ({ forbidden }) => [
    withRepository(`http://${forbidden.replace("127.0.0.1", "localhost")}`),
    /not a public address/,
  ],
  "a registry at a private address": ({ forbidden }) => [withRepository(`oci://${forbidden}`), /not a public/],
  "a module at a private address": ({ forbidden }) => [withModule(`git::http://${forbidden}/m.git`), /not a public/],
  "a redirect to a private address": ({ redirecting }) => [withRepository(`http://${redirecting}`), /not a public/],

  "a huge file": () => [{ "main.tf": `#${"x".repeat(LIMITS.fileBytes)}\n` }, /larger than the limit/],
  "deep HCL": () => [withValues(`${"(".repeat(50_000)}1${")".repeat(50_000)}`), /nested deeper than the limit/],
  "deep YAML": () => [withValues(`"a: ${"[".repeat(50_000)}"`), /nested more than/],
  "YAML aliases that expand": () => [{ ...withValues('file("v.yaml")'), "v.yaml": aliasBomb }, /aliases expand/],
  "a string that doubles": () => [{ ...withValues("local.s60"), "locals.tf": doubling }, /the limit of/],
  "loops in loops": () => [withValues(`yamlencode({ a = ${loops} })`), /the limit of/],
  "a module that calls itself": () => [
    { ...withModule("./m"), "m/main.tf": `module "m" { source = "./" }\n${releaseWith("")}` },
    /calls itself/,
  ],
  "a billion instances": () => [withArgument("count = 1000000000"), /the limit of \d+ instances/],
  "an archive that unpacks without end": () => [withArchive("web/values.yaml", 1024), /unpacks to more than/],
};
