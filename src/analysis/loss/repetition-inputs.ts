import type { Block, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText, referencesIn } from "../../hcl/walk.ts";
import { repetitionExpression } from "../../terraform/modules/repetition.ts";
import type { Span } from "../../workspace/span.ts";
import { blocksAt, bodyOf, chainOf, folderOf, type Standing } from "../change/blocks.ts";
import type { Deployment } from "../revision.ts";

/**
 * The expressions that decide an instance's `count` and `for_each`, and its module calls': those themselves, then each
 * local, argument, tfvars entry and default that they read. Each has a name that is the same in every revision.
 */
export function repetitionInputs(instance: Standing, deployment: Deployment): Map<string, Span> {
  const chain = chainOf(instance);
  const found = new Map<string, { expression: Expression; depth: number }>();
  for (const [depth, block] of chain.entries()) {
    const expression = repetitionExpression(block);
    if (expression) found.set(`${depth}`, { expression, depth });
  }
  // A map's loop also visits what is added to it.
  for (const { expression, depth } of found.values()) {
    for (const reference of referencesIn(expression)) {
      const [scope, name = "", ...path] = reference.split(".");
      const key = `${depth} ${reference}`;
      const [block, call] = [chain[depth], chain[depth - 1]];
      if (!block || found.has(key)) continue;
      const argument = scope === "var" ? call && attributeOf(call.body, name) : undefined;
      const given = scope === "var" && !call ? inputOf(name, deployment) : undefined;
      const source = argument ?? given ?? declared(scope, name, blocksAt(deployment.files, folderOf(block)));
      if (source) found.set(key, { expression: path.reduce(memberOf, source), depth: argument ? depth - 1 : depth });
    }
  }
  return new Map([...found].map(([key, { expression }]) => [key, expression.span]));
}

function inputOf(name: string, { environment: { varFiles, terragrunt }, files }: Deployment): Expression | undefined {
  const attributeIn = (file: string, wanted: string): Expression | undefined => {
    const body = bodyOf(files, file);
    return body && attributeOf(body, wanted);
  };
  const inputs = terragrunt === undefined ? undefined : attributeIn(terragrunt, "inputs");
  const member = inputs && memberOf(inputs, name);
  return varFiles.flatMap((file) => attributeIn(file, name) ?? []).at(-1) ?? (member === inputs ? undefined : member);
}

function declared(scope: string | undefined, name: string, blocks: readonly Block[]): Expression | undefined {
  return blocks.flatMap(({ type, labels, body }) => {
    if (scope === "local") return (type === "locals" && attributeOf(body, name)) || [];
    return (scope === "var" && type === "variable" && labels[0] === name && attributeOf(body, "default")) || [];
  })[0];
}

/** The whole, unless it spells the member out. */
function memberOf(whole: Expression, name: string): Expression {
  return (whole.kind === "object" && whole.items.find(({ key }) => constantText(key) === name)?.value) || whole;
}
