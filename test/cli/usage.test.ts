import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { buildProgram } from "../../src/cli/program.ts";
import { RULE_NAMES } from "../../src/report/rule-names.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { CLEAN, helmproof } from "./run.ts";

describe("a mistake in the call", () => {
  it.each([
    [["check", "--fromat", "json"], "unknown option '--fromat' (Did you mean --format?)"],
    [["chek"], "unknown command 'chek' (Did you mean check?)"],
    [["check", "--format", "xml"], "Allowed choices are text, json, sarif, github, rdjson."],
    [["check", "nowhere"], 'There is no file or folder named "nowhere".'],
    [["check", "docs"], 'There is no Terraform in "docs"'],
    [["check", "--var-file", "no.tfvars"], 'There is no file or folder named "no.tfvars".'],
    [["check", "--var-file", "docs"], '--var-file takes a file, and "docs" is a folder.'],
    [["check", "--var", "hunter2"], "--var takes NAME=VALUE"],
    [["check", "--charts", "nowhere"], '--charts takes a folder, and there is none named "nowhere".'],
    [["diff"], "needs a git repository"],
    [["values"], "missing required argument 'address'"],
    [["render", "helm_release.other"], 'No resource has the address "helm_release.other"'],
    [["explain", "unread-keys"], "did you mean unread-key?"],
    [["explain", "../../README"], 'There is no rule "../../README"'],
    [["review", "acme/infra"], "write it as OWNER/REPO#NUMBER"],
    [["review", "acme/infra#1"], "Set GITHUB_TOKEN"],
    [["check", "\x1b[2J"], "\\u001b[2J"],
  ])("%j gets one line, and exit code 2", async (args, sentence) => {
    const folder = scratchFolder({ "infra/main.tf": CLEAN, "docs/a.md": "", "docs/.terraform/old.tf": "" });
    const { status, stdout, stderr } = await helmproof(folder, args, { GITHUB_TOKEN: "", GH_TOKEN: "" });
    expect(stderr).toContain(sentence);
    expect(stderr).toMatch(/^helmproof: .*\n$/);
    expect(stderr).not.toContain("hunter2");
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  });
});

it("prints its version", async () => {
  expect(await helmproof(".", ["--version"])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: "" });
});

it.each([[["--help"]], [["check", "--help"]]])("prints examples for %j", async (args) => {
  expect(await helmproof(".", args)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Examples:\n {2}helmproof check/),
  });
});

it("lists the rules", async () => {
  expect((await helmproof(".", ["explain"])).stdout.trim().split("\n")).toEqual(RULE_NAMES);
});

it("prints a rule's page from any folder", async () => {
  const [page] = readdirSync("docs/rules").filter((file) => file.startsWith("set-"));
  const { stdout } = await helmproof(scratchFolder(), ["explain", page.replace(".md", "")]);
  expect(stdout).toBe(readFileSync(`docs/rules/${page}`, "utf8"));
});

it("has the commands and options that the docs list", () => {
  const { commands } = buildProgram();
  const firstCells = readFileSync("docs/cli.md", "utf8")
    .split("## Exit codes")[0]
    .match(/^\| `.*? \|/gm)
    .join("");
  const documented = [...firstCells.matchAll(/[ ]`([\w-]+)/g)].map(([, name]) => name);
  const offered = commands.flatMap((command) => [command.name(), ...command.options.map(({ long }) => long)]);
  expect(new Set(documented)).toEqual(new Set(offered));
});
