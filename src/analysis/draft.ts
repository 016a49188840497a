import { emptiedWith } from "../edits/key-edits.ts";
import type { ValuesInput } from "../helm/model.ts";
import type { Patch } from "../rules/rule.ts";
import { object, string, withSensitivity } from "../value/build.ts";
import { descend, holdsSensitive, nodeAt, toJson, withValueAt } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";

/** A resource's inputs with some faults mended in memory. */
export interface Draft {
  readonly input: ValuesInput;
  /** The mends that apply to the computed tree. */
  readonly patches: readonly Patch[];
}

export function withMends(draft: Draft, mends: readonly Patch[]): Draft {
  return mends.reduce(withMend, draft);
}

function withMend({ input, patches }: Draft, mend: Patch): Draft {
  const { entries, documents } = input;
  switch (mend.kind) {
    case "entry":
      return {
        patches,
        input: {
          documents,
          entries: entries.flatMap((entry) => (entry === mend.entry ? (mend.replacement ?? []) : entry)),
        },
      };
    case "document":
      return {
        patches,
        input: {
          entries,
          documents: documents.flatMap((text) => (text === mend.document ? mend.replacement : text)),
        },
      };
    case "last-document":
      return { patches, input: { entries, documents: [...documents, documentWith(mend.path, mend.value)] } };
    default:
      return { input, patches: [...patches, mend] };
  }
}

function documentWith(path: Path, value: Value): Value {
  const text = JSON.stringify(toJson(withValueAt(object([], value.origin), path, value)));
  return withSensitivity(string(text, value.origin), holdsSensitive(value));
}

export function patched(root: Value, patches: readonly Patch[]): Value {
  return patches.reduce((tree, mend) => {
    if (mend.kind === "value") return withValueAt(tree, mend.path, mend.value);
    return mend.kind === "move" ? moved(tree, mend.from, mend.to) : tree;
  }, root);
}

/** A map is merged into what is at the target already. */
function moved(root: Value, from: Path, to: Path): Value {
  const node = nodeAt(root, from);
  if (!node) return root;
  const isLeaf = (value: Value): boolean => !("entries" in value) || value.entries.size === 0;
  const leaves = nodeAt(root, to)
    ? [...descend({ path: [], value: node.value })].filter(
        ({ path, value }) => isLeaf(value) && path.every((step) => typeof step === "string"),
      )
    : [{ path: [], value: node.value }];
  const without = withValueAt(root, emptiedWith(node, to).path, undefined);
  return leaves.reduce((tree, { path, value }) => withValueAt(tree, [...to, ...path], value), without);
}
