import type { RenderedObject } from "../../helm/model.ts";
import { CRD, type ObjectType } from "../../kubernetes/names.ts";
import { doesHarm, isGap, type Problem } from "../../kubernetes/problem.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { isCustom } from "../../kubernetes/served/served.ts";
import { Memo } from "../../memo.ts";
import type { Value } from "../../value/value.ts";
import type { OutsideKind, Simulation, Unchecked } from "../model.ts";
import { uncheckedRules } from "../stages/admission.ts";
import {
  type Admission,
  admitted,
  type Definition,
  definitionIn,
  outsideKindOf,
  shippedFor,
} from "../stages/definitions.ts";
import { conflictFailures } from "../stages/owners.ts";
import type { Context } from "../target.ts";
import { objectChecker } from "./cel-rules.ts";
import { fieldFailure } from "./failures.ts";
import type { Installer } from "./install.ts";
import { leftBehind } from "./left-behind.ts";
import { objectWithoutSchema, unservedFailures } from "./unserved.ts";

type Installation = Pick<Installer, "release" | "chart" | "own" | "target" | "base">;

/** The `admit` stage of a release: what its cluster makes of the objects of each render. */
export class Admitter {
  readonly outsideKinds: OutsideKind[] = [];
  readonly #definitions = new Memo<Promise<Definition | undefined>>();
  readonly #admissions = new Memo<Admission>();
  /** Later values hold the markers of experiments, which are no unknowns. */
  #firstValues: Value | undefined;

  constructor(
    readonly installation: Installation,
    readonly context: Context,
  ) {}

  async admit(rendered: readonly RenderedObject[], values: Value): Promise<Pick<Simulation, "failures" | "unchecked">> {
    const { release, chart, own, target, base } = this.installation;
    const events = release.isUpdate || release.templating ? /-(install|upgrade)$/ : /-install$/;
    const objects = rendered.filter(({ hooks }) => hooks.length === 0 || hooks.some((hook) => events.test(hook)));
    this.#firstValues ??= values;
    const sender = release.templating ? "kubectl" : release.majors[0] === 2 ? "helm2" : "helm3";
    const check = await objectChecker(target, base, { objects, chart, values: this.#firstValues }, sender);
    const builtIn = Schemas.builtIn(target.kubeVersion?.text);

    // What is only rendered may be applied on the server's side, which refuses every field that it would drop.
    const counts = (problem: Problem, { body }: RenderedObject): boolean =>
      doesHarm(problem, body) || (release.templating !== undefined && problem.code === "unknown-field");

    const conflicts = [...(target.conflicts ?? []), ...(await leftBehind(this.installation, objects))];
    const failures = conflictFailures({ ...target, conflicts }, objects);
    let unchecked: Unchecked | undefined;
    for (const object of objects) {
      const definition = await this.#definitionOf(object, objects);
      failures.push(...unservedFailures(object, this.installation, this.context, definition));
      if (object.kind === CRD) continue;
      const { problems, late } = this.#admissions.get(object.text, () =>
        admitted(object, definition, false, (crds) =>
          check(object, builtIn.withCrds(crds)).filter((problem) => counts(problem, object)),
        ),
      );
      unchecked ??= uncheckedRules(problems, object);
      for (const problem of problems) if (!isGap(problem)) failures.push(fieldFailure(object, problem, chart, own));
      if (late) failures.push(late);
    }
    return { failures, unchecked: unchecked ?? objectWithoutSchema(objects, failures) };
  }

  /** From the chart's own CRDs, or from the rest of its cluster. The first render that asks settles the answer. */
  async #definitionOf(
    { apiVersion, kind }: ObjectType,
    objects: readonly RenderedObject[],
  ): Promise<Definition | undefined> {
    const [type, { release, chart, target }] = [{ apiVersion, kind }, this.installation];
    if (!isCustom(type)) return undefined;
    return this.#definitions.get(JSON.stringify(type), async () => {
      const shipped = shippedFor(type, target, chart, () => this.#firstValues);
      const body = shipped && !shipped.isSkipped ? undefined : definitionIn(objects, type);
      const own = body ? { body, isShipped: false } : shipped;
      if (own && release.templating) return { body: own.body };
      const definition = await this.context.definitions.nearby(type, target, own);
      if (!own || own.isSkipped || definition.arrival) this.outsideKinds.push(outsideKindOf(type, definition));
      // What is only rendered is applied later, if at all, so no CRD comes too late for it.
      return release.templating ? { ...definition, arrival: undefined } : definition;
    });
  }
}
