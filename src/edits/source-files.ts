import { isHclFile, isJsonFile } from "../hcl/file-names.ts";
import { parseFile, parseTemplate } from "../hcl/parse.ts";
import type { Expression, SyntaxNode } from "../hcl/syntax.ts";
import { isExpression, nodesAround } from "../hcl/walk.ts";
import { Memo } from "../memo.ts";
import { isRemote } from "../workspace/mount.ts";
import { type Span, sameSpan } from "../workspace/span.ts";
import { readText, type Workspace } from "../workspace/workspace.ts";

/** The text and the syntax behind a span. */
export class SourceFiles {
  readonly workspace: Workspace;
  readonly #texts = new Memo<string>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  text(file: string): string {
    return this.#texts.get(file, () => readText(this.workspace, file) ?? "");
  }

  slice({ file, start, end }: Span): string {
    return this.text(file).slice(start, end);
  }

  /** The nodes that contain the span, innermost first. Empty where the author cannot edit HCL. */
  around(span: Span): SyntaxNode[] {
    if (isRemote(span.file) || isJsonFile(span.file)) return [];
    const parse = isHclFile(span.file) ? parseFile : parseTemplate;
    const { node } = parse(span.file, this.text(span.file));
    return node ? nodesAround(node, span).toReversed() : [];
  }

  /** The expression that has exactly this span, and what holds it. */
  expressionAt(span: Span): { expression: Expression; parents: SyntaxNode[] } | undefined {
    const nodes = this.around(span);
    const index = nodes.findIndex((node) => isExpression(node) && !isWholeFile(node) && sameSpan(node.span, span));
    const expression = nodes[index];
    return expression && isExpression(expression) ? { expression, parents: nodes.slice(index + 1) } : undefined;
  }

  /** The span widened to whole lines, with the last line's ending. */
  lines({ file, start, end }: Span): Span {
    const text = this.text(file);
    const lineEnd = text.indexOf("\n", Math.max(start, end - 1));
    const lineStart = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
    const afterBom = lineStart === 0 && text.startsWith("\uFEFF") ? 1 : lineStart;
    return { file, start: afterBom, end: lineEnd === -1 ? text.length : lineEnd + 1 };
  }

  /** What stands on the span's first line before it. */
  before(span: Span): string {
    return this.text(span.file).slice(this.lines(span).start, span.start);
  }

  indentation(span: Span): string {
    return /^[ \t]*/.exec(this.slice(this.lines(span)))?.[0] ?? "";
  }
}

function isWholeFile(expression: Expression): boolean {
  return expression.kind === "template" && expression.syntax === "template";
}
