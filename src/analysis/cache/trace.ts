import type { ObjectType } from "../../kubernetes/names.ts";
import type { ChartReference } from "../../sources/charts/reference.ts";
import type { Look } from "../../workspace/watch.ts";

/** What some work asks beyond its files. It can be asked again, in a later run and without that work. */
export type Question =
  | { readonly about: "chart"; readonly reference: ChartReference }
  | { readonly about: "module"; readonly source: string; readonly version?: string }
  | { readonly about: "cluster roots" }
  | { readonly about: "crd file"; readonly type: ObjectType; readonly rootFolder: string }
  | { readonly about: "installers" | "catalogue"; readonly type: ObjectType };

/** All that some work depends on. It may grow until the run ends, since much is evaluated only when it is asked for. */
export class Trace {
  /** helmproof failed in it, which another run may not. */
  hasFailed = false;
  readonly looks = new Set<Look>();
  /** The digests of the charts that it may have rendered. */
  readonly charts = new Set<string>();
  /** As JSON, in the order in which they were first asked. */
  readonly questions = new Set<string>();
  /** The work behind some of its answers. Only those count, unless a mishap there has spoilt them. */
  readonly informants = new Set<Trace>();
  readonly #parts: Set<Trace>;

  constructor(...parts: Trace[]) {
    this.#parts = new Set(parts);
  }

  ask(question: Question): void {
    this.questions.add(JSON.stringify(question));
  }

  /** Itself, and all that it was made of. */
  all(): Trace[] {
    return [...new Set([...[...this.#parts].flatMap((part) => part.all()), this])];
  }
}
