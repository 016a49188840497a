import { goPattern } from "../../go-pattern.ts";
import { DNS_LABEL } from "../../kubernetes/api-server/formats.ts";
import { ANNOTATION_BYTES, annotationBytes } from "../../kubernetes/apply-modes.ts";
import { say } from "../../report/phrase.ts";
import type { EvaluatedBody } from "../../terraform/model.ts";
import { providerSchema } from "../../terraform/provider-table.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Failure, KubeObject } from "../model.ts";
import {
  argumentFailure,
  argumentFailures,
  COMPUTED,
  FIELD_MANAGER,
  GO_DURATION,
  oneOf,
  refusedArgument,
} from "../stages/arguments.ts";
import { isSet, knownText, type Target } from "../target.ts";

/** The `plan` stage: the arguments beside the body. `object` is the body, if it can be read. */
export function planFailures(target: Target, object: KubeObject | undefined, isNamespaced: boolean): Failure[] {
  const { resource } = target;
  const isServerSide = isSet(resource, "server_side_apply");
  const idleWaits = resource.blocks.filter(
    ({ type, block, dynamic }) =>
      type === "wait_for" && !dynamic && block.body.blocks.length + block.body.attributes.length === 0,
  );
  return [
    ...argumentFailures(target, {
      schemas: [providerSchema("kubectl").resource],
      validators: {
        id: () => COMPUTED,
        delete_cascade: oneOf("Background", "Foreground"),
        field_manager: (text) => isServerSide && FIELD_MANAGER(text),
        override_namespace: (text) => isNamespaced && text !== "" && !DNS_LABEL.accepts(text) && DNS_LABEL.needs,
        "timeouts.create": GO_DURATION,
        "wait_for.field.value_type": oneOf("eq", "regex"),
      },
      judgedLater: /^$/,
      isNeverSupported: () => false,
    }),
    ...idleWaits.map(({ block }) =>
      argumentFailure({ code: "refused", name: "wait_for", needs: "a field or a condition" }, block.header),
    ),
    ...resource.blocks.flatMap(({ blocks }) => blocks).flatMap((field) => patternFailures(field, target)),
    ...(object && !isServerSide ? tooLarge(object, isNamespaced, target) : []),
  ];
}

function patternFailures({ arguments: given }: EvaluatedBody, target: Target): Failure[] {
  const [type, value] = [given.get("value_type")?.value, given.get("value")?.value];
  const isWrong = knownText(type) === "regex" && value?.kind === "string" && isKnown(value) && !goPattern(value.value);
  return isWrong ? [refusedArgument("wait_for.field.value", value, "a regular expression", target)] : [];
}

function tooLarge({ body }: KubeObject, isNamespaced: boolean, { resource }: Target): Failure[] {
  const bytes = annotationBytes(body, isNamespaced);
  if (bytes <= ANNOTATION_BYTES || resource.arguments.get("server_side_apply")?.value.kind === "unknown") return [];
  const refusal = {
    label: "Kubernetes needs",
    text: say`at most ${String(ANNOTATION_BYTES)} bytes of annotations, and gets ${String(bytes)}`,
  };
  return [argumentFailure({ code: "annotation-too-large" }, resource.block.header, { refusal })];
}
