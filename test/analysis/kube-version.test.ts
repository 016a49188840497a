import { describe, expect, test } from "vitest";
import { Revision } from "../../src/analysis/revision.ts";
import { DEFAULT_CONFIG, withKubeVersion } from "../../src/config/config.ts";
import { Renders } from "../../src/helm/renders.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";

const block = (header, ...lines) => `${header} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const release = (name = "web", ...lines) => block(`resource "helm_release" "${name}"`, ...lines);
const eks = (version, name = "main", ...lines) =>
  block(`resource "aws_eks_cluster" "${name}"`, `name = "${name}"`, `version = ${version}`, ...lines);
const call = (name, source, ...lines) => block(`module "${name}"`, `source = "${source}"`, ...lines);
const variable = (name, fallback) => block(`variable "${name}"`, ...(fallback ? [`default = ${fallback}`] : []));
const helm = (setting, ...lines) => block('provider "helm"', `kubernetes = { ${setting} }`, ...lines);
const lookup = (name) =>
  block('data "aws_eks_cluster" "it"', `name = ${name}`) + helm("host = data.aws_eks_cluster.it.endpoint");
const unit = (source, ...lines) => block("terraform", `source = "${source}"`) + lines.join("\n");
const backend = (key) => block("terraform", block('backend "s3"', 'bucket = "states"', `key = "${key}"`));
const state = (kind, config) =>
  block('data "terraform_remote_state" "it"', `backend = "${kind}"`, `config = { ${config} }`) +
  helm("host = data.terraform_remote_state.it.outputs.endpoint");

/** For each resource in order: its version, with `?` for a doubt and `+` for a lower bound, or `none`. */
async function versionsIn(files, { modules = {}, config = DEFAULT_CONFIG, fetched = [], ...options } = {}) {
  const module = async (source) => {
    fetched.push(source);
    return modules[source]
      ? { ok: true, name: source, files: memoryWorkspace(modules[source]), folder: "." }
      : { ok: false, reason: "It is out of reach." };
  };
  const workspace = memoryWorkspace(typeof files === "string" ? { "main.tf": files } : files);
  const tools = { config, sources: { module }, renders: new Renders(process.env.HELM_BIN) };
  const revision = new Revision(workspace, { config, ...options }, tools);
  return (await revision.deployments())
    .flatMap(({ targets }) => targets)
    .map(({ kubeVersion: it }) => (it ? it.text + (it.isLowerBound ? "+" : it.doubt ? "?" : "") : "none"))
    .join(" ");
}

describe("the only cluster of a root module", () => {
  const of = (type, ...lines) => block(`resource "${type}" "main"`, ...lines);
  const aks = (...lines) => of("azurerm_kubernetes_cluster", 'kubernetes_version = "1.31.2"', ...lines);

  test.each([
    [eks('"1.31"'), "1.31"],
    [eks("1.31"), "1.31"],
    [eks("1.30"), "none"],
    [eks('"latest"'), "none"],
    [eks("null"), "none"],
    [eks("data.external.versions.result.newest"), "none"],
    [eks('"1.3${data.external.it.result.digit}"'), "none"],
    [eks('"1.31.${data.external.it.result.patch}"'), "1.31"],
    [eks("local.missing"), "none"],
    [eks('sensitive("1.31")'), "none"],
    [eks("var.v") + variable("v", '"CHANGE_ME"'), "none"],
    [eks("var.v") + variable("v", '"1.31"'), "1.31"],
    [eks('"1.31"', "main", "count = 0"), "none"],
    [eks('"1.31"', "main", "count = var.n") + variable("n"), "1.31?"],
    [eks('"1.31"', "main", block("lifecycle", "ignore_changes = [version]")), "1.31?"],
    [eks('"1.31"', "main", block("lifecycle", "ignore_changes = [tags]")), "1.31"],
    [aks('automatic_upgrade_channel = "patch"'), "1.31.2"],
    [aks('automatic_upgrade_channel = "stable"'), "1.31.2+"],
    [of("google_container_cluster", 'min_master_version = "1.31.2-gke.100"'), "1.31.2+"],
    [of("google_container_cluster", 'min_master_version = "1.24"'), "none"],
    [of("digitalocean_kubernetes_cluster", 'version = "1.31.1-do.4"'), "1.31.1"],
    [of("oci_containerengine_cluster", 'kubernetes_version = "v1.31.1"'), "1.31.1"],
    [of("linode_lke_cluster", 'k8s_version = "v1.31.8+lke5"'), "1.31.8"],
    [of("ibm_container_vpc_cluster", 'kube_version = "4.15_openshift"'), "none"],
    [of("kind_cluster", 'node_image = "localhost:5000/node:v1.31.0@sha256:1.22"'), "1.31.0"],
    [block('data "talos_machine_configuration" "main"', 'kubernetes_version = "v1.31.4"'), "1.31.4"],
    [of("aws_eks_node_group", 'version = "1.31"'), "none"],
    [call("eks", "terraform-aws-modules/eks/aws", 'version = "20.1.0"', 'cluster_version = "1.31"'), "1.31"],
    [call("eks", "registry.opentofu.org/terraform-aws-modules/eks/aws", 'kubernetes_version = "1.33"'), "1.33"],
    [
      call(
        "eks",
        "git::https://github.com/terraform-aws-modules/terraform-aws-eks.git?ref=v1",
        "cluster_version = 1.31",
      ),
      "1.31",
    ],
    [call("eks", "git@github.com:cloudposse/terraform-aws-eks-cluster", 'kubernetes_version = "1.31"'), "1.31"],
    [call("eks", "github.com/terraform-aws-modules/terraform-aws-eks", 'cluster_version = "1.31"'), "1.31"],
    [call("eks", "terraform-aws-modules/eks/aws", "create = false", 'cluster_version = "1.31"'), "none"],
    [
      call("nodes", "terraform-aws-modules/eks/aws//modules/eks-managed-node-group", 'cluster_version = "1.30"'),
      "none",
    ],
    [call("addons", "aws-ia/eks-blueprints-addons/aws", 'cluster_version = "1.30"'), "none"],
    [call("aks", "Azure/aks/azurerm", 'kubernetes_version = "1.31"'), "1.31"],
    [
      call(
        "gke",
        "terraform-google-modules/kubernetes-engine/google//modules/private-cluster",
        "kubernetes_version = 1.31",
      ),
      "1.31+",
    ],
    [call("eks", "git::ssh://git@example.com/acme/modules.git//aws/eks", 'cluster_version = "1.31"'), "1.31?"],
  ])("%s gives %s", async (cluster, expected) => {
    expect(await versionsIn(cluster + release())).toBe(expected);
  });

  test("gives way to the settings", async () => {
    const config = withKubeVersion(DEFAULT_CONFIG, "1.33");
    expect(await versionsIn(eks('"1.31"') + release(), { config })).toBe("1.33");
  });

  test("has its version from each environment, through a local and a module", async () => {
    const files = {
      "main.tf": variable("v") + block("locals", "v = var.v") + call("c", "./cluster", "v = local.v") + release(),
      "cluster/main.tf": variable("v", '"1.20"') + eks("var.v"),
      "dev.tfvars": 'v = "1.32"\n',
      "prod.tfvars": 'v = "1.31"\n',
    };
    expect(await versionsIn(files)).toBe("1.32 1.31");
  });

  test("is found in a fetched module, whose code counts for more than its name", async () => {
    const main = call("c", "acme/eks/aws", 'cluster_version = "1.30"') + release();
    const modules = { "acme/eks/aws": { "main.tf": variable("cluster_version") + eks('"1.31"') } };
    expect(await versionsIn(main, { modules })).toBe("1.31");
  });

  test("is read from a public module's inputs, also if that is fetched", async () => {
    const main = call("c", "Azure/aks/azurerm", 'kubernetes_version = "1.31"') + release();
    const inner = aks(block("lifecycle", "ignore_changes = [kubernetes_version]"));
    expect(await versionsIn(main, { modules: { "Azure/aks/azurerm": { "main.tf": inner } } })).toBe("1.31");
  });

  test("has no version from a library's default, but has one that no caller can replace", async () => {
    const library = (version) => ({ "modules/c/main.tf": variable("v", '"1.21"') + eks(version) + release() });
    expect(await versionsIn(library("var.v"))).toBe("none");
    expect(await versionsIn(library('"1.31"'))).toBe("1.31");
  });
});

describe("a resource goes to the cluster that its provider configuration names", () => {
  const TWO = eks('"1.31"', "a") + eks('"1.32"', "b");
  const TO_B = 'alias = "b"';

  test.each([
    ["with no configuration", TWO, "none"],
    ["by its endpoint", TWO + helm("host = aws_eks_cluster.b.endpoint"), "1.32"],
    ["in a block", TWO + block('provider "helm"', block("kubernetes", "host = aws_eks_cluster.a.endpoint")), "1.31"],
    [
      "through a local and a function",
      TWO +
        block(
          "locals",
          'all = { a = aws_eks_cluster.a.endpoint, b = "https://${try(aws_eks_cluster.b.endpoint, "")}" }',
        ) +
        helm("host = local.all.b"),
      "1.32",
    ],
    ["in a known branch", TWO + helm("host = 1 > 2 ? aws_eks_cluster.a.endpoint : aws_eks_cluster.b.endpoint"), "1.32"],
    [
      "in an unknown branch",
      TWO + variable("x") + helm("host = var.x ? aws_eks_cluster.a.endpoint : aws_eks_cluster.b.endpoint"),
      "none",
    ],
    ["through a data source", TWO + lookup("aws_eks_cluster.b.id"), "1.32"],
    ["by its name", TWO + lookup('"a"'), "1.31"],
    ["by another's name", eks('"1.31"') + lookup('"shared"'), "none"],
    [
      "through a file",
      TWO +
        block(
          'resource "local_file" "it"',
          "content = aws_eks_cluster.a.endpoint",
          "depends_on = [aws_eks_cluster.b]",
        ) +
        helm("config_path = local_file.it.filename"),
      "1.31",
    ],
    [
      "by its key",
      eks("each.value", "main", 'for_each = { a = "1.31", b = "1.32" }') +
        helm('host = aws_eks_cluster.main["b"].endpoint'),
      "1.32",
    ],
    ["by its context", TWO + helm('config_context = "arn:aws:eks:eu-west-1:1:cluster/b"'), "1.32"],
    ["by another's context", eks('"1.31"') + helm('config_context = "docker-desktop"'), "none"],
    ["by the current context", eks('"1.31"') + helm('config_path = "~/.kube/config"'), "1.31?"],
    ["by a secret", eks('"1.31"') + block('data "vault_kv" "it"') + helm("host = data.vault_kv.it.host"), "none"],
    [
      "by an unread module",
      eks('"1.31"') + call("x", "acme/x/aws", "vpc = aws_eks_cluster.main.id") + helm("host = module.x.host"),
      "none",
    ],
    ["by a local that names itself", eks('"1.31"') + block("locals", "a = local.a") + helm("host = local.a"), "1.31?"],
  ])("%s", async (_, code, expected) => {
    expect(await versionsIn(code + release())).toBe(expected);
  });

  test("for each alias, also in a module that is handed it", async () => {
    const providers = helm("host = module.a.host") + helm("host = module.b.host", TO_B);
    const files = {
      "main.tf":
        call("a", "./cluster", 'v = "1.31"') +
        call("b", "./cluster", 'v = "1.32"') +
        providers +
        release() +
        call("app", "./app", "providers = { helm = helm.b }"),
      "cluster/main.tf": variable("v") + eks("var.v") + block('output "host"', "value = aws_eks_cluster.main.endpoint"),
      "app/main.tf": release(),
    };
    expect(await versionsIn(files)).toBe("1.31 1.32");
  });

  test("and an alias that names none goes to none", async () => {
    const code = eks('"1.31"') + helm('config_path = "other"', TO_B) + release() + release("b", "provider = helm.b");
    expect(await versionsIn(code)).toBe("1.31 none");
  });
});

describe("a cluster in another root module", () => {
  const ONE = { "cluster/main.tf": backend("one") + eks('"1.31"', "one") };
  const TWO = { ...ONE, "other/main.tf": backend("two") + eks('"1.32"', "two") };
  const apps = (code = "") => ({ "apps/main.tf": code + release() });

  test.each([
    ["the only one", { ...ONE, ...apps() }, "1.31?"],
    ["one of two", { ...TWO, ...apps() }, "none"],
    ["one of two, of which one has no version", { ...ONE, "other/main.tf": eks("null"), ...apps() }, "none"],
    ["by its name", { ...TWO, ...apps(lookup('"two"')) }, "1.32"],
    ["by a name that none has", { ...ONE, ...apps(lookup('"two"')) }, "none"],
    ["by an unknown name", { ...ONE, ...apps(variable("name") + lookup("var.name")) }, "1.31?"],
    ["of another service", { ...ONE, ...apps(lookup('"one"').replaceAll("aws_eks", "google_container")) }, "none"],
    ["by its state", { ...TWO, ...apps(state("s3", 'bucket = "states", key = "two"')) }, "1.32"],
    ["by another bucket's state", { ...TWO, ...apps(state("s3", 'bucket = "theirs", key = "two"')) }, "none"],
    [
      "by its local state",
      { ...ONE, "own/main.tf": eks('"1.33"'), ...apps(state("local", 'path = "../own/terraform.tfstate"')) },
      "1.33",
    ],
    ["by the name of its kubeconfig", { ...TWO, ...apps(helm('config_path = "~/.kube/config-two"')) }, "1.32?"],
    ["in an example", { "examples/basic/main.tf": eks('"1.31"'), ...apps() }, "none"],
    ["for a library", { ...ONE, "modules/app/main.tf": release() }, "none"],
    ["the nearest", { ...ONE, "team/cluster/main.tf": eks('"1.33"'), "team/apps/main.tf": release() }, "1.33?"],
    ["of another stage", { "dev/cluster/main.tf": eks('"1.33"'), "production/apps/main.tf": release() }, "none"],
    [
      "by one name in each stage",
      {
        "clusters/dev/main.tf": eks('"1.32"'),
        "clusters/prod/main.tf": eks('"1.31"'),
        "apps/development/main.tf": lookup('"main"') + release(),
        "apps/production/main.tf": lookup('"main"') + release(),
        "apps/shared/main.tf": lookup('"main"') + release(),
      },
      "1.32 1.31 none",
    ],
    [
      "by the name that each environment gives",
      {
        "cluster/main.tf": variable("v") + variable("env") + eks("var.v").replace('= "main"', '= "k8s-${var.env}"'),
        "cluster/eu.tfvars": 'v = "1.32"\nenv = "a"\n',
        "cluster/us.tfvars": 'v = "1.31"\nenv = "b"\n',
        ...apps(variable("env") + lookup('"k8s-${var.env}"')),
        "apps/one.tfvars": 'env = "b"\n',
        "apps/two.tfvars": 'env = "a"\n',
      },
      "1.31 1.32",
    ],
    [
      "by a Terragrunt dependency",
      {
        "modules/app/main.tf": release(),
        "modules/cluster/main.tf": variable("v", '"1.20"') + eks("var.v"),
        "live/blue/terragrunt.hcl": unit("../../modules/cluster", 'inputs = { v = "1.31" }'),
        "live/green/terragrunt.hcl": unit(
          "tfr:///terraform-aws-modules/eks/aws?version=21.0.0",
          'inputs = { kubernetes_version = "1.32" }',
        ),
        "live/a/terragrunt.hcl": unit("../../modules/app", block('dependency "it"', 'config_path = "../green"')),
        "live/b/terragrunt.hcl": unit("../../modules/app", block("dependencies", 'paths = ["../blue"]')),
        "live/c/terragrunt.hcl": unit("../../modules/app"),
      },
      "1.32 1.31 none",
    ],
  ])("%s", async (_, files, expected) => {
    expect(await versionsIn(files)).toBe(expected);
  });

  test("counts where only the resources were asked about, and keeps its own variables", async () => {
    const files = { "cluster/main.tf": variable("v", '"1.31"') + eks("var.v"), ...apps(lookup('"main"')) };
    expect(await versionsIn(files, { paths: ["apps"], variables: { v: "1.20" } })).toBe("1.31");
    expect(await versionsIn(files, { variables: { v: "1.33" } })).toBe("1.33");
  });

  test("is not evaluated for a resource whose own root module has its cluster", async () => {
    const fetched = [];
    const files = { "other/main.tf": eks('"1.32"') + call("vpc", "acme/vpc/aws"), ...apps(eks('"1.31"')) };
    expect(await versionsIn(files, { paths: ["apps"], fetched })).toBe("1.31");
    expect(fetched).toEqual([]);
  });
});
