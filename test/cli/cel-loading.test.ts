import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { filesOf } from "../support/examples.ts";
import { widgetCrd } from "../support/kubernetes.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { widget } from "../support/widgets.ts";

const size = { type: "integer", "x-kubernetes-validations": [{ rule: "self < 5" }] };
const CRD = stringify(widgetCrd({ type: "object", properties: { size, count: { type: "integer" } } }));

test.each([
  ["count", 0, false],
  ["size", 1, true],
])("the built program loads the CEL library only for an object that meets a rule: %s", (field, exitCode, isLoaded) => {
  const main = widget`
    spec = { ${field} = 7 }
  `;
  const folder = scratchFolder({ ...filesOf(main), "crds/widget.yaml": CRD });
  const { status, stderr } = spawnSync(process.execPath, ["bin/helmproof.js", "check", folder, "--offline"], {
    env: { ...process.env, NODE_DEBUG: "module,esm" },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  expect([status, stderr.includes(join("dist", "cel.cjs"))]).toEqual([exitCode, isLoaded]);
});
