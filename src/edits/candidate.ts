import { distinctBy, groupBy } from "../collections.ts";
import type { SyntaxNode } from "../hcl/syntax.ts";
import type { Phrase } from "../report/phrase.ts";
import type { Path } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { isRemote } from "../workspace/mount.ts";
import { intersect, type Span, spanKey } from "../workspace/span.ts";

/** A change that may mend a fault. It is offered only once the analysis has verified it. */
export interface Candidate {
  readonly remedy: Phrase;
  readonly edits: readonly Edit[];
  readonly joint?: Joint;
}

/** A share in one edit that several fixes need, such as a new `values` argument. Equal keys are built together. */
interface Joint {
  readonly key: string;
  readonly part: JointPart;
  readonly build: (parts: readonly JointPart[]) => Edit[];
}

export interface JointPart {
  readonly node: SyntaxNode;
  readonly path: Path;
  readonly text: string;
}

/** No candidate where there is no edit, so that callers can list their attempts without a test for each. */
export function offer(remedy: Phrase, edits: readonly Edit[] | undefined): Candidate[] {
  return edits?.length ? [{ remedy, edits }] : [];
}

export function insert(file: string, offset: number, text: string): Edit {
  return { span: { file, start: offset, end: offset }, text };
}

export function wrap({ file, start, end }: Span, opening: string, closing: string): Edit[] {
  return [insert(file, start, opening), insert(file, end, closing)];
}

/** The edits of several candidates as one change, or undefined if they overlap or reach into a fetched module. */
export function combine(candidates: readonly Candidate[]): Edit[] | undefined {
  const joints = groupBy(
    candidates.flatMap(({ joint }) => joint ?? []),
    ({ key }) => key,
  );
  const built = [...joints.values()].flatMap((shares) => {
    const parts = distinctBy(shares, ({ part }) => `${spanKey(part.node.span)} ${part.path} ${part.text}`);
    return shares[0].build(parts.map(({ part }) => part));
  });
  const all = [...candidates.flatMap(({ edits }) => edits), ...built];
  const edits = distinctBy(all, ({ span, text }) => `${spanKey(span)} ${text}`);
  const collides = edits.some((a, index) => edits.slice(index + 1).some((b) => intersect(a.span, b.span)));
  return collides || edits.some(({ span }) => isRemote(span.file)) ? undefined : edits;
}
