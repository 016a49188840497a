import { expect, test } from "vitest";
import { CHARTS, newEngine, placesOf, requestFor, withFixes } from "../support/analysis.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { tarball } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";

const wrapper = (fields) => `variable "set" { default = [] }
variable "values" { default = [] }

resource "helm_release" "this" {
  name   = "app"
  chart  = "./app"
  values = var.values

  dynamic "set" {
    for_each = var.set
    content {
      name  = set.value.name
      value = set.value.value
      ${fields}
    }
  }
}
`;

const caller = (url, body) => `module "app" {\n  source = "${url}/wrapper.tar.gz"\n\n  ${body}\n}\n`;

async function analyse(files, cacheFolder = scratchFolder()) {
  const engine = newEngine(cacheFolder, { offline: false });
  return engine.analyse(requestFor(files)).finally(() => engine.close());
}

test.each([
  [
    "passes type on",
    "type = try(set.value.type, null)",
    'set = [{ name = "podLabels.public", value = "true", type = "string" }]',
  ],
  ["does not pass type on", "", 'values = [yamlencode({\n    podLabels = { public = "true" }\n  })]'],
])("a fault that goes through a fetched module which %s is mended at the caller", async (_, fields, mended) => {
  const { url } = await serve({ "/wrapper.tar.gz": tarball({ "main.tf": wrapper(fields) }) });
  const files = { "main.tf": caller(url, 'set = [{ name = "podLabels.public", value = "true" }]') };

  const report = await analyse(files);
  expect(placesOf(report)).toEqual(["main.tf:4 error set-type-coercion"]);
  expect(report.resources).toMatchObject([{ file: "main.tf", line: 1, checked: "full" }]);
  expect(withFixes(files, report)).toEqual({ "main.tf": caller(url, mended) });
});

test("a chart from an index is rendered, and each run asks for it once", async () => {
  const chart = Object.fromEntries(Object.entries(CHARTS).filter(([path]) => path.startsWith("app/")));
  const version = /^version: (.+)$/m.exec(chart["app/Chart.yaml"])[1];
  const index = `apiVersion: v1\nentries:\n  web:\n  - name: web\n    version: ${version}\n    urls:\n    - web.tgz\n`;
  const server = await serve({ "/index.yaml": index, "/web.tgz": tarball(chart) });
  const files = {
    "main.tf": `resource "helm_release" "web" {
  name       = "web"
  repository = "${server.url}"
  chart      = "web"
  version    = "${version}"
  set        = [{ name = "podLabels.public", value = "true" }]
}
`,
  };
  const cacheFolder = scratchFolder();

  for (const requests of [2, 4]) {
    expect(placesOf(await analyse(files, cacheFolder))).toEqual(["main.tf:6 error set-type-coercion"]);
    expect(server.requests).toHaveLength(requests);
  }
});
