import type { Block } from "../../hcl/syntax.ts";
import { unlessPastLimit } from "../../limits.ts";
import type { UnreadCall } from "../model.ts";
import { evaluateResourceBody } from "./body.ts";
import type { ModuleInstance } from "./instance.ts";
import { blocksOfType } from "./module.ts";

/** What each instance of a module that could not be read is given. Undefined past a limit. */
export function unreadCallsOf(root: ModuleInstance): UnreadCall[] | undefined {
  const visit = (module: ModuleInstance, above: readonly Block[], isOn: boolean): UnreadCall[] =>
    blocksOfType(module.node.module, "module")
      .filter((call) => !above.includes(call))
      .flatMap((call) => {
        const node = module.node.children.get(call.labels[0] ?? "");
        root.deployment.run.budget.startResource();
        const { instances, enabled } = module.repetition(call);
        const on = isOn && enabled !== "off";
        return instances.flatMap((instance) => {
          if (node) return visit(module.child(call, node, instance), [...above, call], on);
          const address = `${module.prefix}module.${call.labels[0]}${instance.suffix}`;
          return { address, isOn: on, body: evaluateResourceBody(call, instance.scope) };
        });
      });
  return unlessPastLimit(() => visit(root, [], true));
}
