import type { Chart } from "../../helm/chart.ts";
import type { ComputedValues } from "../../helm/model.ts";
import { once } from "../../memo.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { Installed } from "../helm-release/install.ts";
import { HelmRelease } from "../helm-release/release.ts";
import type { Templater } from "../helm-release/templater.ts";
import { unseenPart } from "../helm-release/unseen.ts";
import type { Failure, ResourceKind } from "../model.ts";
import { argumentFailure, writtenAt } from "../stages/arguments.ts";
import { isSet, type Target } from "../target.ts";
import { HELMS_OWN_VERSION, readTemplate } from "./arguments.ts";
import { planFailures } from "./plan.ts";
import { isShownBy, missingTemplates } from "./show-only.ts";

export const helmTemplate: ResourceKind = {
  type: "helm_template",
  open: (target, context, base) => new HelmRelease(target, context, base, new HelmTemplate(target)),
};

class HelmTemplate implements Templater {
  readonly traits = { isRendered: true, convertsScalars: false };
  readonly release = once(() => readTemplate(this.target));

  constructor(readonly target: Target) {}

  planFailures(): Failure[] {
    return planFailures(this.target, this.release());
  }

  async outcome(installed: Installed, chart: Chart, computed: ComputedValues & { ok: true }): Promise<Installed> {
    const { resource } = this.target;
    const { objects, again, unchecked } = installed;
    if (!objects) return { ...installed, failures: installed.failures.map((each) => this.#atKubeVersion(each)) };
    const isShown = isShownBy(resource);
    const counts = (failure: Failure): boolean =>
      failure.stage !== "admit" || (failure.kind === "field" && (isShown(failure.object) || this.#stopsPlan(failure)));
    return {
      ...installed,
      failures: [
        ...installed.failures.filter(counts),
        ...missingTemplates(this.target, this.release(), chart, objects, computed),
      ],
      objects: objects.filter(isShown),
      again: async () => (await again?.())?.filter(isShown),
      unchecked: unchecked ?? unseenPart(resource, this.release(), chart, computed),
    };
  }

  doubt(failure: Failure): Phrase | undefined {
    if (failure.stage !== "admit" || this.#stopsPlan(failure)) return undefined;
    return say`the data source only renders the object, and Kubernetes refuses it once something applies it`;
  }

  /** With `validate`, Helm looks up each object's kind and decodes its metadata. The API server judges nothing. */
  #stopsPlan(failure: Failure): boolean {
    if (failure.kind !== "field" || failure.object.hooks?.length || !isSet(this.target.resource, "validate"))
      return false;
    const [field] = failure.path;
    return (
      field === "apiVersion" || field === "kind" || (field === "metadata" && failure.expected.code === "wrong-type")
    );
  }

  #atKubeVersion(failure: Failure): Failure {
    const isConstrained =
      failure.kind === "template" && failure.render.message.startsWith("chart requires kubeVersion");
    if (!isConstrained || !this.release().templating.capabilities.kubeVersion) return failure;
    const { block, arguments: given } = this.target.resource;
    const value = given.get("kube_version")?.value;
    const needs = `a version that the chart accepts${value ? "" : `, as Helm takes ${HELMS_OWN_VERSION} without one`}`;
    return argumentFailure(
      { code: "refused", name: "kube_version", needs, value },
      value ? writtenAt(value, this.target) : block.header,
      { refusal: failure.refusal, hidesMore: true },
    );
  }
}
