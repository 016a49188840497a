import type { Diagnosis } from "../../diagnose/diagnosis.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import type { Target } from "../../resources/target.ts";
import { isRemote } from "../../workspace/mount.ts";
import { addressIn, covers, modulePrefixOf, uncounted, withoutKeys } from "../change/addresses.ts";
import { blocksAt, chainOf, folderOf, type Standing } from "../change/blocks.ts";
import type { Occurrence } from "../occurrence.ts";
import { addressOf } from "../reporting/gate.ts";
import type { Deployment } from "../revision.ts";

/** One state, with the code that the base and the head apply to it. */
export interface State {
  readonly was: Deployment;
  readonly is: Deployment;
}

/** Whether Terraform destroys an instance of the base. `standing` are the head's instances that could be it. */
export function isDestroyed(before: Standing, { is }: State, standing: readonly Standing[]): boolean {
  // What could not be read may still hold it.
  if (is.notices.some(({ kind }) => kind !== "module")) return false;
  const statements = statementsAbove(before, is, standing);
  const address = movedAddress(before.address, statements);
  const plain = withoutKeys(address);
  const isUnread = (is.notices.length > 0 ? (is.unreadCalls() ?? [{ address: "", isOn: true }]) : []).some(
    (call) => call.isOn && (call.address === "" || plain.startsWith(`${withoutKeys(call.address)}.`)),
  );
  const isForgotten = statements.some(
    ({ block, from }) => block.type === "removed" && !destroys(block) && covers(withoutKeys(from), plain),
  );
  const stays = ({ address: other, enabled }: Standing): boolean =>
    enabled !== "off" &&
    withoutKeys(other) === plain &&
    (enabled === "unknown" || before.enabled === "unknown" || uncounted(other) === uncounted(address));
  const isRetyped = plain.split(".").at(-2) !== before.block.labels[0];
  return !isUnread && !isForgotten && !isRetyped && !standing.some(stays);
}

/** A `moved` or `removed` block, with its addresses as the root module has them. */
interface Statement {
  readonly block: Block;
  readonly from: string;
  readonly to: string;
}

function statementsAbove(before: Standing, { files, root }: Deployment, standing: readonly Standing[]): Statement[] {
  return chainOf(before).flatMap((old, depth) => {
    const prefix = modulePrefixOf(before.address, depth);
    // A module's folder moves with its source or its version.
    const beside = standing.find(({ address }) => withoutKeys(address).startsWith(withoutKeys(prefix)));
    const folder =
      depth === 0 && !isRemote(old.span.file) ? root.folder : folderOf((beside && chainOf(beside)[depth]) ?? old);
    return blocksAt(files, folder)
      .filter(({ type }) => type === "moved" || type === "removed")
      .map((block) => ({
        block,
        from: addressIn(block, "from", files, prefix),
        to: addressIn(block, "to", files, prefix),
      }));
  });
}

function movedAddress(first: string, statements: readonly Statement[]): string {
  const moves = new Set(statements.filter(({ block, to }) => block.type === "moved" && to));
  let address = first;
  for (;;) {
    const move = [...moves].find(({ from }) => covers(from, address));
    if (!move) return address;
    moves.delete(move);
    address = move.to + address.slice(move.from.length);
  }
}

/** With no `lifecycle`, Terraform destroys and OpenTofu forgets. */
function destroys({ body, span }: Block): boolean {
  const lifecycle = body.blocks.find(({ type }) => type === "lifecycle");
  const destroy = lifecycle && attributeOf(lifecycle.body, "destroy");
  return destroy ? !(destroy.kind === "literal" && destroy.value === false) : !span.file.endsWith(".tofu");
}

/** These come of no search: the change itself shows them. */
export function occurrencesOfChange(diagnoses: Diagnosis[], before: Target, target: Target): Occurrence[] {
  const method = before.planned ? "reading the plan" : "comparing the code with the base's";
  const diagnosed = { diagnoses, identity: withoutKeys(addressOf(target)), method, isOfChange: true };
  return diagnoses.map((diagnosis) => ({ target, diagnosed, diagnosis }));
}
