import { providerSchema } from "../../terraform/provider-table.ts";
import type { Release } from "../helm-release/arguments.ts";
import { formFailures, JUDGED_LATER, RELEASE_NAME } from "../helm-release/plan.ts";
import type { Failure } from "../model.ts";
import { argumentFailure, argumentFailures, GO_DURATION, refusedArgument } from "../stages/arguments.ts";
import type { Target } from "../target.ts";
import { KUBE_VERSION } from "./arguments.ts";

/** Arguments that the provider refuses, or skips without a word. */
export function planFailures(target: Target, { majors, input }: Release): Failure[] {
  const ignored = target.resource.blocks.filter(({ type }) => type === "set_string" && !majors.includes(3));
  const literals = input.entries.flatMap(({ argument, type }) =>
    argument !== "set" && type?.value === "literal" && !majors.includes(2) ? { argument, type } : [],
  );
  return [
    ...formFailures(target),
    ...argumentFailures(target, {
      schemas: majors.map((major) => providerSchema(`helm ${major} template`).resource),
      validators: {
        name: RELEASE_NAME,
        kube_version: (text) => text !== "" && !KUBE_VERSION.test(text) && "a version such as 1.31.0",
        "timeouts.read": GO_DURATION,
      },
      judgedLater: JUDGED_LATER,
      isNeverSupported: (name) => !majors.includes(3) || name === "set_string",
    }),
    ...literals.map(({ argument, type }) => refusedArgument(`${argument}.type`, type, "one of auto, string", target)),
    ...ignored.map(({ block, dynamic }) => {
      const needs = 'to be a set block with type = "string", as the provider ignores it';
      return argumentFailure({ code: "refused", name: "set_string", needs }, (dynamic?.block ?? block).header, {
        isSilent: true,
      });
    }),
  ];
}
