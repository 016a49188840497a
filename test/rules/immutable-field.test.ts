import { expect, test } from "vitest";
import { checker } from "../support/analysis.ts";
import { filesOf, manifestOf, prove, proveQuiet, release, releaseWith } from "../support/examples.ts";

const check = checker();

const selecting = (tier) => releaseWith(`values = [yamlencode({ selectorLabels = { tier = "${tier}" } })]`);
const base = filesOf(selecting("web"));

test("finds the one changed value, among several, that moves a selector", async () => {
  const change = release`
    values = [yamlencode({
      replicaCount   = 3
      selectorLabels = { tier = "api" } <- warning immutable-field
    })]
  `;
  const { findings } = await prove(check, change, { base });
  expect(findings[0].message).toMatch(/may fail.*`spec\.selector.*Deployment `app`/);
});

test("finds a binding's new role in a manifest", async () => {
  const binding = (role) => manifestOf("rbac.authorization.k8s.io/v1", "RoleBinding")`
    roleRef = {
      apiGroup = "rbac.authorization.k8s.io"
      kind     = "Role"
      name     = "${role}" <- warning immutable-field
    }
  `;
  await prove(check, binding("admin"), { base: filesOf(binding("viewer")) });
});

test.each([
  ["no base", selecting("api"), undefined],
  ["a new release", selecting("api"), {}],
  [
    "a change to a field that may change",
    releaseWith('values = [yamlencode({ selectorLabels = { tier = "web" }, podLabels = { team = "core" } })]'),
    base,
  ],
  [
    "a release that a new namespace replaces",
    release`
      namespace = "shop"
      values    = [yamlencode({ selectorLabels = { tier = "api" } })]
    `,
    base,
  ],
  [
    "a release that something else may replace",
    release`
      values = [yamlencode({ selectorLabels = { tier = "api" } })]

      lifecycle {
        replace_triggered_by = [terraform_data.tier]
      }
    `,
    base,
  ],
])("is quiet with %s", (_, example, base) => proveQuiet(check, example, { base }));
