import { join } from "node:path";
import { expect, it } from "vitest";
import { baseAt } from "../../src/cli/base.ts";
import { Checkout } from "../../src/cli/checkout.ts";
import { readText } from "../../src/workspace/workspace.ts";
import { scratchFolder, scratchRepository, writeFiles } from "../support/scratch-folder.ts";

const FILES = {
  "envs/prod/main.tf": "",
  "envs/dev/main.tf": "",
  "modules/app/main.tf": "",
  link: { link: "envs/prod" },
};

it.each([
  ["the current folder, if it holds the paths", ".", ["envs/prod"], ".", ["envs/prod"]],
  ["the current folder, with no path", "envs", [], "envs", ["."]],
  ["the paths' common folder", "modules", ["../envs/prod", "../envs/dev/main.tf"], "envs", ["prod", "dev/main.tf"]],
  ["a file's folder", "modules", ["../envs/dev/main.tf"], "envs/dev", ["main.tf"]],
  ["the same through a link", ".", ["link"], ".", ["envs/prod"]],
])("outside git, takes as its root %s", (_name, cwd, given, root, paths) => {
  const folder = scratchFolder(FILES);
  expect(new Checkout(join(folder, cwd), given)).toMatchObject({
    root: join(folder, root),
    paths,
    isRepository: false,
  });
});

it("takes the repository's top, and shows paths from the current folder", () => {
  const root = scratchRepository(FILES);
  const checkout = new Checkout(join(root, "envs/prod"), []);
  expect(checkout).toMatchObject({ root, paths: ["envs/prod"], isRepository: true });
  const shown = ["envs/prod", "modules/app/main.tf", ".remote/a/main.tf"].map((path) => checkout.display(path));
  expect(shown).toEqual([".", "../../modules/app/main.tf", ".remote/a/main.tf"]);
});

it("reads a var file from outside the root, and nothing beside it", () => {
  const folder = scratchFolder({ "infra/a.tfvars": "inside", "b.tfvars": "outside", other: "secret" });
  const checkout = new Checkout(join(folder, "infra"), [], ["a.tfvars", "../b.tfvars"]);
  expect(checkout.varFiles.map((path) => readText(checkout.open(), path))).toEqual(["inside", "outside"]);
  expect(checkout.varFiles.map((path) => checkout.display(path))).toEqual(["a.tfvars", "../b.tfvars"]);
  expect(checkout.open().read(`${checkout.varFiles[1]}/../other`)).toBeUndefined();
});

it("gives a base the lines that a pull request's diff would show", () => {
  const lines = Array.from({ length: 30 }, (_, line) => `line ${line + 1}\n`).join("");
  const root = scratchRepository({ "main.tf": lines });
  writeFiles(root, { "main.tf": lines.replace("line 10\n", "other\n"), "new.tf": "a\nb\n" });
  const checkout = new Checkout(root, []);
  expect(baseAt(checkout, "HEAD", checkout.open()).changes).toEqual([
    { path: "main.tf", hunks: [{ line: 7, endLine: 13 }] },
    { path: "new.tf", hunks: [{ line: 1, endLine: 2 }] },
  ]);
});
