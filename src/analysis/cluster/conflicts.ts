import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { groupBy } from "../../collections.ts";
import { uncheckedAfter } from "../../resources/model.ts";
import { holdingsOfNamespace, markOf } from "../../resources/stages/owners.ts";
import type { Target } from "../../resources/target.ts";
import type { Checked } from "../occurrence.ts";
import type { Deployment, Revision } from "../revision.ts";
import { openAlone } from "./installers.ts";
import { shareCluster } from "./members.ts";
import { type Contested, Owners } from "./owners.ts";
import { heldBy, marksOf, mayHold } from "./rivals.ts";

/** Each resource was checked by itself. One that makes what another makes is checked again, with that in its way. */
export async function withConflicts(
  checked: readonly Checked[],
  deployments: readonly Deployment[],
  head: Revision,
): Promise<Checked[]> {
  const again = new Map<Checked, Checked>();
  const byFiles = groupBy(checked, ({ target }) => target.files);
  for (const deployment of deployments) {
    const members = byFiles.get(deployment.files)?.filter(({ target }) => target.resource.enabled !== "off") ?? [];
    const contested = contestIn(deployment, members, head);
    await pLimit(availableParallelism()).map(members, async (member) => {
      const { conflicts, unchecked } = await contested(member).catch(
        (error): Contested => ({ conflicts: [], unchecked: uncheckedAfter(error) }),
      );
      const target = conflicts.length > 0 ? { ...member.target, conflicts } : member.target;
      const diagnosed = await head.checks.of(target);
      again.set(member, { target, diagnosed: { ...diagnosed, unchecked: diagnosed.unchecked ?? unchecked } });
    });
  }
  return checked.map((each) => again.get(each) ?? each);
}

function contestIn(
  deployment: Deployment,
  members: readonly Checked[],
  { context, history }: Revision,
): (member: Checked) => Promise<Contested> {
  const owners = new Owners(deployment, context, history);
  const marked = <Item>(items: readonly Item[], marksIn: (item: Item) => readonly string[]) => {
    const pairs = items.flatMap((item) => marksIn(item).map((mark) => ({ mark, item })));
    const index = groupBy(pairs, ({ mark }) => mark);
    return (marks: readonly string[]): Item[] => [
      ...new Set(marks.flatMap((mark) => index.get(mark) ?? []).map(({ item }) => item)),
    ];
  };
  const checkedWith = marked(members, ({ diagnosed }) => diagnosed.newMarks ?? []);
  const shippedWith = marked(members, ({ diagnosed }) => diagnosed.shippedMarks ?? []);
  const namedWith = marked(members.length > 0 ? deployment.namedObjects : [], marksOf);
  const added = deployment.namedObjects.filter((object) => history?.addedObjects.has(object));

  // All the names of a resource with no base are new, so its marks tell. The others may hold one from before.
  const whole = new Set(members.flatMap(({ target: { resource, base } }) => (base ? [] : resource)));
  const older = history ? deployment.targets.filter(({ resource }) => !whole.has(resource)) : [];

  /** Only a name that the change brings can be taken. */
  async function rivalsOf(target: Target, marks: readonly string[]): Promise<Target[]> {
    const isBeside = ({ resource }: Target): boolean =>
      resource !== target.resource && shareCluster(resource.connection, target.resource.connection) !== "no";
    const earlier = shippedWith(marks).filter((other) => deployment.waitsFor(target.resource, other.target.resource));
    const fresh = [...new Set([...checkedWith(marks), ...earlier])].flatMap(({ target: other }) =>
      !other.base && isBeside(other) ? other : [],
    );
    const others = marks.length > 0 ? older.filter(isBeside) : [];
    const held = others.length > 0 ? await heldBy(openAlone(target, context)) : [];
    const brought = held.filter((holding) => marks.includes(markOf(holding)));
    return [...(await mayHold(brought, others, context)), ...fresh];
  }

  return async ({ target, diagnosed: { newMarks = [] } }) => {
    const namespaces = namedWith(holdingsOfNamespace(openAlone(target, context).owner).map(markOf)).filter((object) =>
      deployment.waitsFor(object, target.resource),
    );
    const named = [...new Set([...namedWith(newMarks), ...namespaces, ...added])];
    const rivals = await rivalsOf(target, newMarks);
    return rivals.length + named.length > 0 ? owners.conflictsOf(target, rivals, named) : { conflicts: [] };
  };
}
