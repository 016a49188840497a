import { test } from "vitest";
import { checker } from "../support/analysis.ts";
import { helmProvider, proveUnproven, releaseWith, testExamples, text } from "../support/examples.ts";

const check = checker();

const secret = (token, annotations = "{}") =>
  `apiVersion: v1\nkind: Secret\nmetadata: { name: token, annotations: ${annotations} }\nstringData: { token: ${token} }\n`;
const RANDOM = "x{{ randAlphaNum 16 }}";

const under2 = (template, mark = "", line = "wait = true") => ({
  "versions.tf": helmProvider("~> 2.0"),
  "provider.tf": text`
    provider "helm" {
      experiments {
        manifest = true${mark}
      }
    }
  `,
  "main.tf": releaseWith(line),
  "app/templates/token.yaml": template,
});

const under3 = (template, value) => ({
  ...under2(template),
  "versions.tf": helmProvider("~> 3.0"),
  "provider.tf": text`
    provider "helm" {
      experiments = { manifest = ${value}
    }
  `,
});

testExamples(
  {
    rule: "manifest-experiment",
    faults: {
      "a random Secret under provider 2": under2(secret(RANDOM), " <- error"),
      "one under provider 3": under3(secret(RANDOM), "true } <- error"),
      "one that provider 2 may not plan": under2(
        secret(RANDOM),
        " <- warning",
        "values = [yamlencode({ accountId = terraform_data.a.id })]",
      ),
    },
    quiet: {
      "a steady chart": under2(secret("fixed")),
      "a random hook": under2(secret(RANDOM, "{ helm.sh/hook: pre-install }")),
      "the experiment switched off": under3(secret(RANDOM), "false }"),
    },
  },
  check,
);

test("leaves a steady chart partly checked under provider 3", () =>
  proveUnproven(check, under3(secret("fixed"), "true }"), "experiments.manifest"));
