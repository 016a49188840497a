import { describe, expect, it } from "vitest";
import { chartFiles } from "../support/releases.ts";
import { useAnalysts, useStandIn } from "../support/reviewer.ts";
import { serve } from "../support/sources/http.ts";

const world = useStandIn();
const analyse = useAnalysts({ offline: false, publicOnly: false });

const QUIET = [{ conclusion: "success", title: "No Terraform near this change", annotations: [] }];
const many = (count, name, text = (at) => `${at}`) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [name(at), text(at)]));

/** 50 roots, each with a chart from a repository, and a local one that has a dependency there. */
async function monorepo() {
  const asked = [];
  const { url } = await serve((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  const stack = (at) => `resource "helm_release" "remote" {
  name       = "remote-${at}"
  repository = "${url}"
  chart      = "remote"
}

resource "helm_release" "local" {
  name              = "local"
  chart             = "../../charts/web"
  dependency_update = true
}
`;
  const repository = world.repository({
    ...many(50, (at) => `infra/${at}/main.tf`, stack),
    ...chartFiles("charts/web"),
    "charts/web/Chart.yaml": `apiVersion: v2\nname: web\nversion: 1.0.0\ndependencies: [{ name: db, version: 1.0.0, repository: "${url}" }]\n`,
  });
  return { repository, asked };
}

async function cost(pull, analysis = analyse) {
  const calls = world.watch(pull.repository);
  const renders = [];
  await world.review(pull, async (...given) => {
    const report = await analysis(...given);
    renders.push(report.counts.renders);
    return report;
  });
  expect(pull.checks).toMatchObject(QUIET);
  const archives = calls().filter(({ call }) => call.includes("/tarball/")).length;
  // Not the archive's redirect, nor the update of a check that a slow review began.
  return { calls: calls().filter(({ call }) => /^(GET|POST) \/repos/.test(call)).length, archives, renders };
}

describe("a change that cannot reach Terraform", () => {
  it.each([
    ["one file", { "a.yaml": "a: 1\n" }, 5],
    ["4,000 files", many(4000, (at) => `app/${at}.json`), 6],
  ])("starts no analysis in a repository without any: %s", async (_what, change, calls) => {
    const pull = world.repository({ "a.yaml": "" }).openPull(change);
    expect(await cost(pull)).toEqual({ calls, archives: 0, renders: [] });
  });

  it.each([
    ["documentation", { "infra/1/README.md": "words", ".github/workflows/ci.yml": "on: push" }],
    ["source code", { "app/main.go": "package main" }],
    ["data that no path leads to", { "app/package.json": "{}", "app/compose.yaml": "a: 1" }],
    ["4,000 files", many(4000, (at) => `app/${at}.json`)],
  ])("fetches and renders no chart, and reads the Terraform once: %s", async (_what, change) => {
    const { repository, asked } = await monorepo();
    expect(await cost(repository.openPull(change))).toEqual({ calls: 9, archives: 1, renders: [0] });
    expect(await cost(repository.openPull(change))).toEqual({ calls: 7, archives: 0, renders: [0] });
    expect(asked).toEqual([]);
  });

  it("is told from one that can, which asks for its charts", async () => {
    const { repository, asked } = await monorepo();
    await world.review(repository.openPull({ "charts/web/values.yaml": "a: 1\n" }), analyse);
    expect(asked).toContain("/index.yaml");
  });
});
