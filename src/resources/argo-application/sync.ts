import type { Chart } from "../../helm/chart.ts";
import type { ComputedValues, ValuesInput } from "../../helm/model.ts";
import { once } from "../../memo.ts";
import { say } from "../../report/phrase.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath, jsonAt } from "../../value/path.ts";
import { scalarText } from "../../value/text.ts";
import { isKnown } from "../../value/unknown.ts";
import { readRelease } from "../helm-release/arguments.ts";
import type { Installed } from "../helm-release/install.ts";
import { RELEASE_NAME } from "../helm-release/plan.ts";
import { capabilitiesOf, flagText, type Templater } from "../helm-release/templater.ts";
import { unseenPart } from "../helm-release/unseen.ts";
import type { Failure, KubeObject, Subject, Unchecked } from "../model.ts";
import { refusedArgument } from "../stages/arguments.ts";
import { updateFailures } from "../stages/update.ts";
import type { Target } from "../target.ts";
import type { HelmSource } from "./sources.ts";
import { inlineValuesOf, parametersOf, valueFilesOf, valueFileText } from "./values.ts";

/** Argo CD reads the numbers that a version starts with. */
const KUBE_VERSION = /^\s*v?(\d+(?:\.\d+){1,2})/;

/** What Argo CD does with one Helm source: `helm template`, and then `kubectl apply`. */
export class Sync implements Templater {
  readonly traits = { isRendered: true, convertsScalars: false, syncedBy: "Argo CD" };
  readonly #parameters = once(() => parametersOf(this.source, this.target.files));
  readonly #inline = once(() => inlineValuesOf(this.source));

  readonly release: Templater["release"] = once(() => {
    const version = this.source.get("helm", "kubeVersion");
    const apis = this.source.items("apiVersions").map(({ value }) => value);
    const kubeVersion = KUBE_VERSION.exec((version && flagText(version, this.target)) ?? "")?.[1];
    return {
      ...readRelease({ ...this.target, base: undefined }),
      input: this.inputWith(undefined),
      // Helm's own command reads `--set` as provider 2 does. Which Helm that is depends on the release of Argo CD.
      majors: [2],
      helms: ["3.18", "3.20", "3.15"],
      hasUnknownEntries: this.source.mayHoldMore || this.#parameters().includes(undefined),
      templating: {
        capabilities: capabilitiesOf(kubeVersion, apis.length > 0 ? apis : undefined, this.target),
        otherHelm: {
          host: "Argo CD",
          doubt: say`releases of Helm merge nulls differently, and Argo CD's is not known`,
        },
      },
    };
  });

  constructor(
    readonly source: HelmSource,
    readonly target: Target,
    readonly base: Subject | undefined,
  ) {}

  get noChart(): Unchecked | undefined {
    if (this.target.resource.arguments.has("chart")) return undefined;
    return {
      code: "chart-unavailable",
      reason: "Its Helm source is a path in a repository, which is not fetched, so the chart was not rendered.",
    };
  }

  inputWith(chart: Chart | undefined): ValuesInput {
    return {
      documents: [...valueFilesOf(this.source).flatMap((file) => valueFileText(file, chart)), ...this.#inline()],
      entries: this.#parameters().filter((entry) => entry !== undefined),
    };
  }

  planFailures(chart: Chart | undefined): Failure[] {
    const { source, target } = this;
    if (target.resource.enabled === "off" || source.mayHoldMore) return [];
    const missing = valueFilesOf(source).filter(
      (file) => valueFileText(file, chart).length === 0 && source.isOn("ignoreMissingValueFiles") === false,
    );
    const checks = [
      ["releaseName", target.resource.arguments.get("name")?.value, RELEASE_NAME],
      ["kubeVersion", source.get("helm", "kubeVersion"), needsOfVersion],
    ] as const;
    return [
      ...missing.map(({ item }) => refusedArgument("valueFiles", item, "files that the chart has", target)),
      ...checks.flatMap(([name, value, needsOf]) => {
        const needs = value && isKnown(value) && needsOf(scalarText(value) ?? "");
        return needs ? refusedArgument(name, value, needs, target) : [];
      }),
    ];
  }

  async outcome(installed: Installed, chart: Chart, computed: ComputedValues & { ok: true }): Promise<Installed> {
    const checksSchema = this.source.isOn("skipSchemaValidation") === false;
    const counts = ({ stage, kind }: Failure): boolean =>
      stage === "schema" ? checksSchema : stage !== "admit" || kind === "field";
    const sending = { by: "patch", release: this.release(), about: () => ({}) } as const;
    const updates = (await updateFailures(this.target, this.base, installed, sending)).filter(
      (failure) => failure.kind === "immutable" && !this.#hasOption("Force=true", failure.object),
    );
    const unchecked = checksSchema || installed.unchecked?.code !== "schema-unknown" ? installed.unchecked : undefined;
    return {
      ...installed,
      failures: [
        ...installed.failures.filter(counts).map((failure) => this.#whenApplied(failure)),
        ...updates.map((failure) => ({ ...failure, doubt: say`it holds only where the base is what was last synced` })),
      ],
      unchecked:
        unchecked ??
        (installed.objects && (this.#unread() ?? unseenPart(this.target.resource, this.release(), chart, computed))),
    };
  }

  /** The API server drops a field that it does not know, unless the apply is its own to make. */
  #whenApplied(failure: Failure): Failure {
    if (failure.kind !== "field" || failure.expected.code !== "unknown-field") return failure;
    const { object, path } = failure;
    if (!this.#hasOption("ServerSideApply=true", object) || this.#hasOption("Replace=true", object)) return failure;
    const place = say`${excerpt(formatPath(path))} of ${object.kind} ${excerpt(object.name)}`;
    return { ...failure, isSilent: false, refusal: { label: "A server-side apply refuses", text: place } };
  }

  /** An object's own annotation comes before the Application's options. */
  #hasOption(option: `${string}=true`, { body }: KubeObject): boolean {
    const own = String(jsonAt(body, ["metadata", "annotations", "argocd.argoproj.io/sync-options"]));
    const list = this.source.inApplication("spec", "syncPolicy", "syncOptions");
    const isListed = list !== undefined && "items" in list && list.items.some((item) => scalarText(item) === option);
    return own.includes(option) || (isListed && !own.includes(option.replace(/true$/, "false")));
  }

  #unread(): Unchecked | undefined {
    if (valueFilesOf(this.source).every(({ path }) => path !== undefined)) return undefined;
    return {
      code: "values-unknown",
      reason: "One of its `valueFiles` is no plain path in the chart, so the chart was rendered without it.",
    };
  }
}

function needsOfVersion(text: string): string | false {
  return text !== "" && !KUBE_VERSION.test(text) && "a version such as 1.31.0";
}
