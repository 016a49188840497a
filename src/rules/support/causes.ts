import { code, say } from "../../report/phrase.ts";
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
      return aboutSpan(placeNear(cause.near, context), say`no ${excerpt(formatPath(cause.path))} any more`);
    case "missing":
      return aboutSpan(placeNear(cause.near, context), say`no value for this`);
    case "template":
      return aboutSpan(cause.span, excerpt(files.slice(cause.span).trim()));
    case "upgrade": {
      const value = (resource.arguments.get("version") ?? resource.arguments.get("chart"))?.value;
      return value
        ? { ...about({ path: [], value }, context), patches: [] }
        : aboutSpan(resource.block.header, [code(resource.address)]);
    }
  }
}

/** For what is about a piece of code, and about no value. */
export function aboutSpan(span: Span, wrote: Hypothesis["wrote"]): About {
  return { span, subject: nullValue(written(span)), wrote, patches: [] };
}

function placeNear(node: TreeNode, context: RuleContext): Span {
  return node.path.length > 0 ? keyPlace(node, context) : context.resource.block.header;
}
