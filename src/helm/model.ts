import type { EmbeddedHelm } from "../terraform/provider-table.ts";
import type { JsonObject, Mapping, Path, SetEntry, Value } from "../value/value.ts";

/** A chart on disk, as a folder or an archive, with its dependencies inside and no symlink. */
export interface ChartFiles {
  readonly path: string;
  /** Changes whenever the content does. */
  readonly digest: string;
  /** Its registry's tag names an image index. */
  readonly isBehindImageIndex?: boolean;
}

/** The arguments of a `helm_release` that decide its values. */
export interface ValuesInput {
  /** The elements of `values`: strings, nulls or unknowns. */
  readonly documents: readonly Value[];
  /** In source order. Entries of `set_wo` are present only if they take effect. */
  readonly entries: readonly SetEntry[];
}

export type ComputedValues =
  | {
      readonly ok: true;
      readonly values: Mapping;
      /** The indexes of documents that are unknown, wholly or for whole lines, and so could set anything. */
      readonly unknownDocuments: readonly number[];
      /** Text that Helm skips without a word: a second document, or lines indented less than the first. */
      readonly dropped: readonly { readonly document: number; readonly offset: number }[];
    }
  | { readonly ok: false; readonly failure: ValuesFailure };

/**
 * Why the provider stops. `message` is our own clause, in lower case, and never quotes the input. `set-type` is about the
 * `type` field, and `set-shape` a `value` that Terraform cannot turn into a string (for `set_list`, a list of them).
 */
export type ValuesFailure = { readonly message: string } & (
  | { readonly kind: "yaml-syntax"; readonly document: number; readonly offset: number }
  | { readonly kind: "not-a-map" | "null-document"; readonly document: number }
  | { readonly kind: "set-syntax" | "set-null" | "set-type" | "set-shape"; readonly entry: SetEntry }
  | { readonly kind: "set-parent"; readonly entry: SetEntry; readonly path: Path; readonly parent: Value }
);

export interface RenderRequest {
  readonly chart: ChartFiles;
  readonly name: string;
  readonly namespace: string;
  /** An unknown is rendered as its marker. */
  readonly values: Value;
  /** Whose way with nulls the render follows, whichever helm runs it. */
  readonly helm?: EmbeddedHelm;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  /** The chart sees the APIs that helm builds in, and `apiVersions`, as under a bare `helm template`. */
  readonly asksNoCluster?: boolean;
  readonly isUpgrade?: boolean;
}

export type Render =
  | { readonly ok: true; readonly objects: readonly RenderedObject[] }
  | { readonly ok: false; readonly failure: RenderFailure };

export interface RenderedObject {
  /** Such as `app/templates/deployment.yaml`. */
  readonly template: string;
  readonly text: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The events of its `helm.sh/hook` annotation. */
  readonly hooks: readonly string[];
  /** Parsed on first use, since CRDs are most of a large render. */
  readonly body: JsonObject;
}

export interface RenderFailure {
  /**
   * `template` covers `fail` and `required`; `yaml` is rendered text that Helm cannot read; `chart` is the chart's own.
   * The last two are no verdict of helm's: `unread` is a chart or a render that helmproof cannot read.
   */
  readonly kind: "template" | "yaml" | "values" | "chart" | "limit" | "unread";
  /** Helm's own words, cut short. They can hold sensitive values. */
  readonly message: string;
  /** The innermost template that Helm names. */
  readonly template?: string;
  readonly line?: number;
  /** The template's expression that failed, such as `.Values.controller.metrics.enabled`. */
  readonly expression?: string;
}

/** What a chart's values.schema.json refuses. The path is in the release's values, through subchart names. */
export interface SchemaProblem {
  readonly path: Path;
  /** The JSON Schema keyword. For `required` and `additionalProperties`, the path ends in the key that it is about. */
  readonly keyword: string;
  /** The JSON Schema types that would fit, for `type`. */
  readonly types: readonly string[];
  /** The members of an `enum`, or the keys that `additionalProperties` leaves allowed. */
  readonly allowed: readonly unknown[];
  /** Such as "a number". It never quotes the value. */
  readonly needs: string;
}

/** Carries a failure out of the recursion that computes values. */
export class ValuesError extends Error {
  override readonly name = "ValuesError";
  readonly failure: ValuesFailure;

  constructor(failure: ValuesFailure) {
    super(failure.message);
    this.failure = failure;
  }
}
