import { isJsonFile } from "../../hcl/file-names.ts";
import { DNS_LABEL, DNS_NAME } from "../../kubernetes/api-server/formats.ts";
import { say } from "../../report/phrase.ts";
import { partsOf } from "../../terraform/helm-syntax/parts.ts";
import { providerSchema } from "../../terraform/provider-table.ts";
import { string, written } from "../../value/build.ts";
import { canonical } from "../../value/canonical.ts";
import { isEmpty } from "../../value/shape.ts";
import { contains, type Span } from "../../workspace/span.ts";
import type { Failure } from "../model.ts";
import {
  argumentFailure,
  argumentFailures,
  COMPUTED,
  emptyFallbackOf,
  GO_DURATION,
  refusedArgument,
  type Validator,
  writtenAt,
} from "../stages/arguments.ts";
import { isSet, knownText, type Target } from "../target.ts";
import type { Release } from "./arguments.ts";

export const LONGEST_NAME = 53;

export const JUDGED_LATER = /^(values=|set\w*\.(value|type)=?|set|set_list|set_sensitive|postrender)$/;

export const RELEASE_NAME: Validator = (text) =>
  (text.length > LONGEST_NAME || !DNS_NAME.accepts(text)) &&
  `at most ${LONGEST_NAME} lower-case letters, digits, dashes and dots`;

const VALIDATORS: Record<string, Validator> = {
  id: () => COMPUTED,
  name: RELEASE_NAME,
  namespace: (text) => text !== "" && !DNS_LABEL.accepts(text) && DNS_LABEL.needs,
  set_wo_revision: (text) => Number(text) < 1 && "a number from 1 up",
  ...Object.fromEntries(["create", "read", "update", "delete"].map((name) => [`timeouts.${name}`, GO_DURATION])),
};

/** The `plan` stage, as far as it needs no chart: arguments that the provider refuses, or skips without a word. */
export function planFailures(target: Target, { majors }: Release): Failure[] {
  const schemas = majors.map((major) => providerSchema(`helm ${major}`).resource);
  return [
    ...formFailures(target),
    ...ignoredEntries(target),
    ...argumentFailures(target, {
      schemas,
      validators: VALIDATORS,
      judgedLater: JUDGED_LATER,
      // Provider 2 has had its last release. Provider 1, which is read as 2, had one more block.
      isNeverSupported: (name) => !majors.includes(3) && name !== "set_string",
    }),
    ...blankFailures(target, !majors.includes(2)),
  ];
}

/** Blocks under provider 3 are no failure here. They are found in the code, whether or not it makes an instance. */
export function formFailures({ resource: { block, helmProvider, arguments: given } }: Target): Failure[] {
  const failure = (code: "argument-for-blocks" | "values-not-a-list", span: Span | undefined | false) =>
    span ? [argumentFailure({ code }, span)] : [];
  if (isJsonFile(block.span.file)) return [];
  const values = given.get("values");
  const attribute = block.body.attributes.find(({ name }) => partsOf(block).some(({ argument }) => argument === name));
  const isLone = values && (values.value.kind === "string" || "entries" in values.value);
  return [
    ...failure("argument-for-blocks", helmProvider === 2 && attribute?.nameSpan),
    ...failure("values-not-a-list", isLone && values.attribute.nameSpan),
  ];
}

function ignoredEntries({ resource: { arguments: given } }: Target): Failure[] {
  const writeOnly = given.get("set_wo");
  const isIgnored =
    writeOnly && !isEmpty(writeOnly.value) && writeOnly.value.kind !== "unknown" && !given.has("set_wo_revision");
  return isIgnored ? [argumentFailure({ code: "no-revision" }, writeOnly.attribute.span, { isSilent: true })] : [];
}

/** Values that look like "not set", and are not. */
function blankFailures(target: Target, isProvider3: boolean): Failure[] {
  const { resource, base } = target;
  const given = (name: string, { resource: own } = target) => own.arguments.get(name)?.value;
  // Provider 3 plans what the state holds for these, so a value that is deployed already passes.
  const isNew = (name: string): boolean => {
    const [was, is] = [base && given(name, base.target), given(name)];
    return isProvider3 && (!was || !is || canonical(was) !== canonical(is) || base?.target.resource.enabled === "off");
  };
  const isOff = resource.enabled === "off";
  const [keyring, verify] = [given("keyring"), given("verify")];
  const isIdle = !isSet(resource, "verify") && isNew("keyring");
  const names = [
    !isOff && "namespace",
    isNew("description") && "description",
    isIdle && (verify?.kind !== "unknown" || keyring?.kind === "unknown") && "keyring",
    // That of a release that is on is judged with its chart.
    isOff && isProvider3 && "version",
  ];
  return names.flatMap((name) => {
    const value = name ? given(name) : undefined;
    if (!name || !value) return [];
    const fallback = name === "namespace" ? undefined : emptyFallbackOf(name, resource);
    if (fallback && value.kind === "unknown") {
      const doubt = say`it may never fall back`;
      return argumentFailure({ code: "empty", name, value: string("", written(fallback)) }, fallback, { doubt });
    }
    const span = writtenAt(value, target);
    // Whoever switches a resource on fills in its inputs, but need not replace what its own block says.
    if (isOff && !contains(resource.block.span, span)) return [];
    if (knownText(value) === "") return argumentFailure({ code: "empty", name, value }, span);
    const isUnused = name === "keyring" && value.kind === "string" && !isOff;
    return isUnused ? refusedArgument(name, value, "to be null unless verify is true", target) : [];
  });
}
