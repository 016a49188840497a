import { code, type Phrase, say } from "../../report/phrase.ts";
import { nullValue, written } from "../../value/build.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import type { TreeNode } from "../../value/tree.ts";
import type { Span } from "../../workspace/span.ts";
import type { Cause, Hypothesis, RuleContext } from "../rule.ts";
import { about, keyPlace } from "./describe.ts";

type About = Pick<Hypothesis, "span" | "subject" | "wrote" | "patches">;

/** The fields of a hypothesis that follow from what bisection found. It has no patch, as what was meant is not known. */
export function aboutCause(cause: Cause, context: RuleContext): About {
  const { resource, files } = context;
  switch (cause.kind) {
    case "value":
      return { ...about(cause.node, context), patches: [] };
    case "removed":
      return aboutSpan(placeNear(cause.near, context), say`nothing at ${excerpt(formatPath(cause.path))}`);
    case "missing":
      return aboutSpan(placeNear(cause.near, context), []);
    case "template":
      return aboutSpan(cause.span, excerpt(files.slice(cause.span).trim()));
    case "cluster":
    case "upgrade": {
      const value = (resource.arguments.get("version") ?? resource.arguments.get("chart"))?.value;
      return value
        ? { ...about({ path: [], value }, context), patches: [] }
        : aboutSpan(resource.block.header, [code(resource.address)]);
    }
  }
}

/** Completes a clause such as "the chart does not render". */
export function circumstanceOf(cause: Cause): Phrase {
  switch (cause.kind) {
    case "value":
      return say` with this value`;
    case "removed":
      return say` without ${excerpt(formatPath(cause.path))}, which this change takes away`;
    case "missing":
      return say`, and no value that is set here is the cause`;
    case "upgrade":
      return say` in this version, unlike the base's`;
    case "cluster":
      return say` on the cluster's new version`;
    case "template":
      return say`, because of this line`;
  }
}

export function adviceFor({ kind }: Cause): Phrase {
  return {
    value: say`Change this value, or add what the refusal asks for.`,
    removed: say`Put the value back, or give it under the name that is read.`,
    missing: say`Add what the refusal asks for.`,
    upgrade: say`Do what the refusal asks, and read the chart's upgrade notes.`,
    cluster: say`Move to a version of the chart that supports it, before the cluster is upgraded.`,
    template: say`Mend this line, or give the chart a default for what it reads here.`,
  }[kind];
}

/** Code is quoted only where it spells out no text, which could be a secret. */
export function aboutCode(span: Span, { files }: RuleContext): About {
  return aboutSpan(span, excerpt(files.slice(span).replace(/"(?:[^"\\]|\\.)*"|<<.*/gs, '"…"')));
}

/** For what is about a piece of code, and about no value. */
export function aboutSpan(span: Span, wrote: Hypothesis["wrote"]): About {
  return { span, subject: nullValue(written(span)), wrote, patches: [] };
}

function placeNear(node: TreeNode, context: RuleContext): Span {
  return node.path.length > 0 ? keyPlace(node, context) : context.resource.block.header;
}
