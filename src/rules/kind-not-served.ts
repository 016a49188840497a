import { type Candidate, offer } from "../edits/candidate.ts";
import { stepsOf } from "../edits/journey.ts";
import { givenValue } from "../edits/set-entry.ts";
import { respell } from "../edits/value-edits.ts";
import type { ObjectType } from "../kubernetes/names.ts";
import { builtInKind } from "../kubernetes/schema/table.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import type { UnservedObject } from "../resources/stages/unserved.ts";
import { excerpt } from "../value/excerpt.ts";
import { nodeAt, type TreeNode, valueAt } from "../value/tree.ts";
import type { StringValue, Value } from "../value/value.ts";
import { isRemote } from "../workspace/mount.ts";
import type { Span } from "../workspace/span.ts";
import type { Cause, Hypothesis, Rule, RuleContext } from "./rule.ts";
import { aboutCause, aboutCode } from "./support/causes.ts";
import { about } from "./support/describe.ts";
import { textLike } from "./support/meaning.ts";
import { refusedValue } from "./support/refused.ts";

const FIELDS = ["apiVersion", "kind"] as const;

/** A value, and what must stand in its place. */
interface Rewrite {
  readonly node: TreeNode;
  readonly meant: StringValue;
}

export const kindNotServed: Rule = {
  forMismatch(node, expected, context) {
    const { unserved } = expected;
    if (!unserved) return [];
    const words = { ...about(node, context), rule: "kind-not-served", cause: unserved.fact } as const;
    const afterwards = isDeployed(node, unserved, context) ? aboutTheUpdate(context) : [];
    // There the new name alone fails too, if the cluster is ahead of the apply.
    const isStuck = afterwards.length > 0 && context.resource.type === "kubernetes_manifest";
    const renamed = (isStuck ? [] : checkableSuccessors(unserved)).flatMap((successor): Hypothesis[] => {
      const rewrites = rewritesFor(successor, node, unserved, context);
      if (!rewrites) return [];
      const advice = say`Write ${nameOf(successor, unserved)}.${afterwards}`;
      const patches = rewrites.flatMap(({ node, meant }) => replaceWith(node.path, meant));
      return [{ ...words, patches, fixes: () => editsFor(rewrites, advice, context), advice }];
    });
    const { patches } = refusedValue(node, expected, context);
    return [...renamed, { ...words, patches, advice: say`${successorAdvice(unserved)}${afterwards}` }];
  },

  forFailure(failure, context) {
    const unserved = failure.kind === "field" && failure.stage === "update" ? failure.expected.unserved : undefined;
    if (!unserved) return [];
    return [
      {
        ...aboutCode(failure.source?.(undefined) ?? context.resource.block.header, context),
        rule: "kind-not-served",
        path: [unserved.type.apiVersion, unserved.type.kind],
        cause: say`Helm must read the last release to upgrade it, and ${unserved.fact}`,
        advice: say`Apply the change to the release first, and raise the cluster's version after that.`,
      },
    ];
  },

  forCause(failure, cause, context) {
    const unserved = "expected" in failure ? failure.expected.unserved : undefined;
    if (!unserved) return [];
    const place = failure.kind === "field" ? [failure.object.template, failure.object.kind] : [];
    // With no value behind it, the chart's defaults make the object, and so its version is what to change.
    const found: Cause = cause.kind === "missing" && failure.kind === "field" ? { kind: "upgrade" } : cause;
    const aboutIt = aboutCause(found, context);
    return [
      {
        ...aboutIt,
        span: (found.kind === "upgrade" && whereChosen(aboutIt.subject)) || aboutIt.span,
        rule: "kind-not-served",
        path: [...place, unserved.field],
        cause:
          failure.kind === "field"
            ? say`${makerOf(found)} an object that is not served: ${unserved.fact}`
            : unserved.fact,
        advice: failure.kind === "field" ? chartAdvice(found, unserved) : successorAdvice(unserved),
      },
    ];
  },
};

/** Only a schema can show that the object is valid under another name. */
function checkableSuccessors({ successors, reason, change }: UnservedObject): ObjectType[] {
  if (change) return [];
  return successors.filter(({ apiVersion, kind }) => reason === "not-in-crd" || builtInKind(apiVersion, kind));
}

/** The value may be the whole field or, in a chart, one side of its slash. A second field that is wrong lies beside it. */
function rewritesFor(
  successor: ObjectType,
  node: TreeNode,
  { type, field }: UnservedObject,
  { root }: RuleContext,
): Rewrite[] | undefined {
  const rewrites = FIELDS.filter((name) => successor[name] !== type[name]).map((name) => {
    const own = name === field ? node : nodeAt(root, [...node.path.slice(0, -1), name]);
    if (own?.value.kind !== "string") return undefined;
    const { value } = own.value;
    const text =
      value === type[name] ? successor[name] : successor[name].split("/")[type[name].split("/").indexOf(value)];
    return text === undefined ? undefined : { node: own, meant: textLike(own.value, text) };
  });
  return rewrites.every((rewrite) => rewrite !== undefined) ? rewrites : undefined;
}

function editsFor(rewrites: readonly Rewrite[], remedy: Phrase, { files }: RuleContext): Candidate[] {
  const [own = [], beside] = rewrites.map(({ node, meant }) =>
    respell(files, { ...node, value: givenValue(node.value) }, meant, remedy),
  );
  if (!beside) return own;
  return own.flatMap(({ edits }) => offer(remedy, beside[0] && [...edits, ...beside[0].edits]));
}

/** The base has this value too, and it was once served. */
function isDeployed({ path, value }: TreeNode, { reason }: UnservedObject, { base }: RuleContext): boolean {
  const was = base && valueAt(base.root, path);
  const isSame = was?.kind === "string" && value.kind === "string" && was.value === value.value;
  return isSame && (reason === "removed" || reason === "not-in-crd");
}

function aboutTheUpdate({ resource, traits }: RuleContext): Phrase {
  if (traits.isRendered) return say` Apply that while the cluster serves both, as Helm must read the last release.`;
  const replaced = say` The provider then deletes the object and makes it anew.`;
  if (resource.type !== "kubernetes_manifest") return replaced;
  return say`${replaced} Apply that while the cluster serves both, or take the resource out of the state and import it.`;
}

function nameOf({ apiVersion, kind }: ObjectType, { type }: UnservedObject): Phrase {
  if (kind === type.kind) return excerpt(apiVersion);
  return apiVersion === type.apiVersion ? [code(kind)] : say`${code(kind)} of ${code(apiVersion)}`;
}

function successorAdvice(unserved: UnservedObject): Phrase {
  const { successors, reason, change } = unserved;
  const [successor] = successors;
  if (successor && change) return say`Move to ${nameOf(successor, unserved)}. There, ${change}.`;
  if (successor) return say`Move to ${nameOf(successor, unserved)}, and bring the fields in line with it.`;
  return {
    removed: say`It has no successor, so leave the object out.`,
    "not-yet": say`Upgrade the cluster first, or leave the object out.`,
    "no-such-kind": say`Check the spelling of ${code("apiVersion")} and ${code("kind")}.`,
    "not-in-crd": say`Have the CRD serve a version, or leave the object out.`,
  }[reason];
}

/** A module mostly hands on the version that its caller has chosen. */
function whereChosen(version: Value): Span | undefined {
  return stepsOf(version).findLast(({ span }) => span.file !== "" && !isRemote(span.file))?.span;
}

function makerOf({ kind }: Cause): Phrase {
  if (kind === "value") return say`with this value, the chart makes`;
  if (kind === "removed") return say`without a value that this change takes away, the chart makes`;
  return kind === "template" ? say`this line makes` : say`this version of the chart makes`;
}

function chartAdvice({ kind }: Cause, unserved: UnservedObject): Phrase {
  if (kind === "template") return successorAdvice(unserved);
  const [successor] = unserved.successors;
  const chart = say`a version of the chart that ${successor ? say`writes ${nameOf(successor, unserved)}` : "does not make it"}`;
  if (kind === "removed") return say`Put the value back, or use ${chart}.`;
  return kind === "value" ? say`Change this value, or use ${chart}.` : say`Use ${chart}, or switch the object off.`;
}
