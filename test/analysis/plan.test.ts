import { describe, expect, it } from "vitest";
import { plainText } from "../../src/report/phrase.ts";
import { gapsOf, placesOf } from "../support/analysis.ts";
import { edited, planChecker, RECORDED, replanned, without } from "../support/plans.ts";

const { check, valuesOf } = planChecker();
const fixedLines = ({ findings }) => findings.flatMap(({ fix }) => fix?.edits.flatMap(({ after }) => after) ?? []);
const addressesOf = ({ resources }) => resources.map(({ address }) => address);

describe("a plan's values", () => {
  it("prove faults at the lines where they enter the code, and what is off is left alone", async () => {
    const report = await check("values/plan.json");
    expect(placesOf(report)).toEqual([
      "values/main.tf:24 error set-type-coercion",
      "values/main.tf:25 error set-type-coercion",
      "values/main.tf:26 error set-type-coercion",
      "values/main.tf:35 error wrong-type",
      "values/main.tf:36 error set-value-escaping",
    ]);
    expect(report.findings.map(({ fix }) => fix !== null)).toEqual([true, true, true, false, true]);
    expect(gapsOf(report)).toEqual([]);
    expect(addressesOf(report)).not.toContain("helm_release.off[0]");
    expect(JSON.stringify(report)).not.toMatch(/canary/i);
  });

  it("keep a set a set, and every digit of a number", async () => {
    expect(await valuesOf('module.app["a"].helm_release.this', "values/plan.json")).toEqual({
      "podAnnotations.serial": '"12345678901234567890123"',
      "podAnnotations.workspace": '"default"',
      "podAnnotations.zone-a": '"a"',
      "podAnnotations.zone-b": '"b"',
    });
  });

  it("stay unknown where the plan has none", async () => {
    const values = await valuesOf("helm_release.web", "values/plan.json");
    expect(values["podAnnotations.id"]).toContain("known after apply");
  });

  it("hide a secret that a provider has copied without its mark", async () => {
    const files = replanned(RECORDED, "values/plan.json", (_, changeOf) => {
      const { change } = changeOf("terraform_data.copy");
      [change.after.id, change.after_unknown.id] = ["id-CANARY-pin", false];
    });
    expect((await valuesOf("helm_release.web", "values/plan.json", files))["podAnnotations.id"]).toContain("sensitive");
  });

  it.each([undefined, "blue", "green"])("are OpenTofu's too, with the workspace %s selected", async (workspace) => {
    const { findings } = await check("tofu/plan.json", RECORDED, { workspace });
    expect(findings).toMatchObject([{ line: 17, severity: "error", message: expect.stringContaining("web-blue") }]);
  });
});

describe("with a module that cannot be read", () => {
  it("its outputs come from the arguments, and its own release is checked at its call", async () => {
    const report = await check("unread/plan.json", without(RECORDED, "addon"));
    expect(placesOf(report)).toEqual([
      "unread/main.tf:1 error set-type-coercion",
      "unread/main.tf:19 error yaml-scalar-type",
      "unread/main.tf:29 error set-type-coercion",
      "unread/main.tf:8 error set-type-coercion",
    ]);
    expect(fixedLines(report)).toContain('        port: "${module.addon.port}"');
    expect(addressesOf(report)).toEqual(
      expect.arrayContaining(['helm_release.text["b"]', "module.addon.helm_release.this"]),
    );
    expect(gapsOf(report)).toEqual([expect.stringContaining("The module addon was not read")]);
  });

  it("a dynamic block gets the entries that the plan has", async () => {
    const report = await check("blocks/plan.json", without(RECORDED, "outputs"));
    expect(placesOf(report)).toEqual(["blocks/main.tf:18 error set-type-coercion"]);
    expect(fixedLines(report)).toContain('      type  = "string"');
  });
});

describe("a plan's prior state", () => {
  const PLAN = "update2/plan.json";
  const NEXT = edited(RECORDED, "chart/Chart.yaml", "1.0.0", "1.1.0");
  const immutable = ({ findings }) =>
    findings.flatMap(({ rule, severity }) => (rule === "immutable-field" ? severity : []));

  it("is the base of updates, deletions, moves and renames, for each kind of resource", async () => {
    const report = await check("update3/plan.json", RECORDED, { withChanges: true });
    expect(placesOf(report)).toEqual([
      "update3/main.tf:23 warning data-loss",
      "update3/main.tf:32 error immutable-field",
      "update3/main.tf:48 error immutable-field",
      "update3/main.tf:5 warning data-loss",
      "update3/main.tf:64 warning two-owners",
      "update3/main.tf:9 error immutable-field",
    ]);
    const [deletion, update] = report.findings;
    expect(deletion.message).toMatch(/`db-data`; and likewise for `helm_release.held`\./);
    expect(plainText(deletion.evidence)).toBe("Found by reading the plan.");
    expect(update.message).toContain('You wrote `"new"`');
    expect(addressesOf(report)).not.toContain("helm_release.idle");
    expect(report.changes.flatMap(({ objects }) => objects).length).toBeGreaterThan(5);
    expect(JSON.stringify(report)).not.toMatch(/canary/i);
  });

  it("proves an update of a chart in the repository only while the values keep their keys", async () => {
    expect(placesOf(await check(PLAN))).toEqual([
      "update2/main.tf:12 error immutable-field",
      "update2/main.tf:28 warning immutable-field",
      "update2/main.tf:41 warning data-loss",
      "update2/main.tf:50 warning data-loss",
    ]);
  });

  it("or if the chart is older than the last deploy, or the base has it", async () => {
    expect(immutable(await check(PLAN, RECORDED, { writtenAt: () => 0 }))).toEqual(["error", "error"]);
    expect(immutable(await check(PLAN, NEXT, { base: RECORDED }))).toEqual(["error", "error"]);
  });

  it("says so where it had another version of such a chart", async () => {
    const report = await check(PLAN, NEXT);
    expect(immutable(report)).toEqual(["warning", "warning"]);
    expect(new Set(report.resources.map(({ reasonCode }) => reasonCode))).toEqual(new Set(["chart-unavailable"]));
    expect(report.notices).toMatchObject([{ message: expect.stringContaining("destroys `helm_release.db[1]`") }]);
  });

  it("shows, with a base, an edit to the chart that an untouched release does not get", async () => {
    const files = edited(RECORDED, "chart/templates/all.yaml", "image: nginx", "image: httpd");
    const { findings } = await check(PLAN, files, { base: RECORDED });
    expect(findings.filter(({ rule }) => rule === "chart-not-deployed")).toMatchObject([
      { resource: "helm_release.db[0]" },
    ]);
  });

  it("gives the version of a cluster that a data source has read", async () => {
    const lookup = `data "aws_eks_cluster" "this" {}
provider "helm" {
  kubernetes {
    host = data.aws_eks_cluster.this.endpoint
  }
}`;
    const template = '{{ if semverCompare "<1.31-0" .Capabilities.KubeVersion.Version }}{{ fail "too old" }}{{ end }}';
    const code = { ...RECORDED, "update2/cluster.tf": lookup, "chart/templates/version.yaml": template };
    const refusalsOn = async (version) => {
      const files = replanned(code, PLAN, (plan) => {
        const resource = { mode: "data", type: "aws_eks_cluster", name: "this" };
        plan.configuration.root_module.resources.push(resource);
        plan.prior_state.values.root_module.resources.push({ ...resource, values: { version, endpoint: "cluster" } });
      });
      const { findings } = await check(PLAN, files);
      return findings.filter(({ severity, message }) => severity === "error" && message.includes("too old")).length;
    };
    expect(await refusalsOn("1.30")).toBeGreaterThan(0);
    expect(await refusalsOn("1.31")).toBe(0);
  });

  it("keeps its entries apart where provider 2 marks them all for one secret", async () => {
    const files = replanned(RECORDED, PLAN, (_, changeOf) => {
      const { change } = changeOf("helm_release.web");
      change.before.set = change.after.set.map((each) => (each.name === "app" ? { ...each, value: "CANARY" } : each));
      change.before_sensitive.set = true;
    });
    const report = await check(PLAN, files, { withChanges: true });
    expect(report.changes[0].objects.flatMap(({ fields }) => fields)).toEqual([
      { path: "spec.selector.matchLabels.app", before: "(sensitive)", after: "new" },
      { path: "spec.template.metadata.labels.app", before: "(sensitive)", after: "new" },
    ]);
  });

  it("proves nothing where the last apply failed", async () => {
    const files = replanned(RECORDED, PLAN, (_, changeOf) => {
      changeOf("helm_release.web").change.before.status = "failed";
    });
    expect(immutable(await check(PLAN, files))).toEqual(["warning", "warning"]);
  });

  it("excuses no failure that it has too, and an untouched release has none", async () => {
    const broken = edited(RECORDED, "chart/templates/all.yaml", "apiVersion", '{{ fail "no" }}\napiVersion');
    const { findings, oldErrors, ...report } = await check(PLAN, broken);
    expect(findings.some(({ severity }) => severity === "error")).toBe(true);
    expect(oldErrors).toBe(0);
    expect(addressesOf(report)).toEqual(["helm_release.web", "helm_release.named", "helm_release.data"]);
  });

  it("gives the version that a cluster runs before it is upgraded", async () => {
    const cluster = 'resource "aws_eks_cluster" "this" {\n  version = "1.32"\n}\n';
    const flowSchema = "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: {name: a}\n";
    const code = { ...RECORDED, "update2/cluster.tf": cluster, "chart/templates/flow.yaml": flowSchema };
    const upgradedFrom = async (version) => {
      const files = replanned(code, PLAN, (plan) => {
        const resource = { mode: "managed", type: "aws_eks_cluster", name: "this" };
        plan.configuration.root_module.resources.push(resource);
        plan.resource_changes.push({
          ...resource,
          change: { actions: ["update"], before: { version }, after: { version: "1.32" } },
        });
      });
      return addressesOf(await check(PLAN, files));
    };
    expect(await upgradedFrom("1.31")).toContain("helm_release.db[0]");
    expect(await upgradedFrom("1.32")).not.toContain("helm_release.db[0]");
  });
});

describe("with ignore_changes", () => {
  /** `hold` gives the planned attributes what Terraform keeps of the state's. */
  async function errorsOf(folder, address, ignored, hold) {
    const header = `resource "${address.replace(".", '" "')}" {`;
    const code = edited(RECORDED, `${folder}/main.tf`, header, `${header}\nlifecycle { ignore_changes = ${ignored} }`);
    const files = replanned(code, `${folder}/plan.json`, (_, changeOf) => hold(changeOf(address).change));
    const { findings } = await check(`${folder}/plan.json`, files);
    return findings.filter(({ resource }) => resource === address).map(({ severity, rule }) => `${severity} ${rule}`);
  }

  it.each([
    ["blocks", "update2", "helm_release.web", "set"],
    ["an argument", "update3", "helm_release.web", "values"],
    ["a manifest", "update3", "kubernetes_manifest.api", "manifest"],
  ])("a change to %s that the plan holds back is no finding", async (_, folder, address, name) => {
    const hold = ({ before, after }) => Object.assign(after, { [name]: before[name] });
    expect(await errorsOf(folder, address, `[${name}]`, hold)).toEqual([]);
  });

  it("a change that is held back leaves no doubt about another", async () => {
    const hold = ({ before, after }) => {
      for (const { manifest } of [before, after]) manifest.spec.template.spec.containers[0].image = "httpd";
    };
    const ignored = "[manifest.spec.template.spec.containers[0].image]";
    expect(await errorsOf("update3", "kubernetes_manifest.api", ignored, hold)).toEqual(["error immutable-field"]);
  });
});

describe("a plan of only a part", () => {
  it("with -target, names what it leaves out", async () => {
    const report = await check("update2/target.json");
    expect(addressesOf(report)).toEqual(["helm_release.named"]);
    expect(report.notices.map(({ line }) => line)).toEqual([5, 37, 49]);
  });

  it("with -destroy, checks what is lost", async () => {
    const report = await check("update2/destroy.json");
    expect(placesOf(report)).toEqual(["update2/main.tf:41 warning data-loss", "update2/main.tf:49 warning data-loss"]);
    expect(report.resources).toEqual([]);
  });

  it("that has failed, checks what Terraform did not come to", async () => {
    expect(addressesOf(await check("errored/plan.json"))).toEqual(["helm_release.web"]);
  });
});
