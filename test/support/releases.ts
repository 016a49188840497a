import type { Files } from "../../stand-in/git.ts";
import type { Pull } from "../../stand-in/pull.ts";
import type { CheckRun } from "../../stand-in/records.ts";
import { until } from "./processes.ts";

export const CONFIG_MAP = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  annotations:
    {{- toYaml .Values.annotations | nindent 4 }}
`;

export function chartFiles(folder: string, template = CONFIG_MAP): Files {
  return {
    [`${folder}/Chart.yaml`]: "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    [`${folder}/values.yaml`]: "annotations: {}\n",
    [`${folder}/templates/object.yaml`]: template,
  };
}

/** A repository whose root module can use the chart in ./chart. */
export const PLATFORM: Files = {
  ...chartFiles("chart"),
  "versions.tf": `terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}
`,
};

/** One release in a file of its own. The value "true" reaches Kubernetes as a boolean, which it refuses. */
export function release(name: string, value: string): Files {
  const text = `resource "helm_release" "${name}" {
  name  = "${name}"
  chart = "./chart"

  set {
    name  = "annotations.scrape"
    value = "${value}"
  }
}
`;
  return { [`${name}.tf`]: text };
}

export const faulty = (name = "web"): Files => release(name, "true");
export const clean = (name = "web"): Files => release(name, "daily");

/** Waits for the current head's nth check run to be completed. */
export function completedCheck(pull: Pull, nth = 1): Promise<CheckRun> {
  return until(`check ${nth} of ${pull.repository.fullName}#${pull.number}`, () => {
    const run = pull.checks[nth - 1];
    return run?.status === "completed" ? run : undefined;
  });
}
