import { unlessInvalid } from "../helm/chart-node.ts";
import { chartKeys } from "../helm/templates/chart-keys.ts";
import { oncePer } from "../memo.ts";
import { openResource } from "../resources/registry.ts";
import type { Target } from "../resources/target.ts";
import { keyPlace } from "../rules/support/describe.ts";
import { nodeAt } from "../value/tree.ts";
import { spanKey } from "../workspace/span.ts";
import type { Occurrence } from "./occurrence.ts";
import type { Revision } from "./revision.ts";

/** One line can give a key to several charts. It is not unread while one of them may read it. */
export async function withoutSharedKeys(occurrences: readonly Occurrence[], head: Revision): Promise<Occurrence[]> {
  const subjectOf = oncePer((target: Target) => openResource(target, head.context));
  const valuesOf = oncePer((target: Target) => subjectOf(target).read());

  const isReadElsewhere = async ({ target, diagnosis }: Occurrence): Promise<boolean> => {
    const { path, span } = diagnosis.hypothesis;
    const own = await subjectOf(target).chartDigest?.();
    const readers = (await head.deployments(await head.readers.of([span.file]))).filter(({ reads }) =>
      reads.has(span.file),
    );
    for (const other of readers.flatMap(({ targets }) => targets)) {
      const subject = subjectOf(other);
      const values = subject.chart && other.resource !== target.resource ? valuesOf(other) : undefined;
      const node = values && nodeAt(values, path);
      if (!node || spanKey(keyPlace(node, other)) !== spanKey(span) || (await subject.chartDigest?.()) === own)
        continue;
      const chart = await subject.chart?.();
      if (!chart || (unlessInvalid(() => chartKeys(chart).mayRead(path)) ?? true)) return true;
    }
    return false;
  };

  const kept: Occurrence[] = [];
  for (const occurrence of occurrences) {
    const { effect, hypothesis } = occurrence.diagnosis;
    if (effect !== "silent" || !hypothesis.isAboutKey || !(await isReadElsewhere(occurrence))) kept.push(occurrence);
  }
  return kept;
}
