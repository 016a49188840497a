import type { Block, Body } from "../../hcl/syntax.ts";
import { attributeOf, childNodes, constantText } from "../../hcl/walk.ts";
import { once } from "../../memo.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import type { ProviderMajor } from "../model.ts";
import { localAddressOf } from "../modules/module.ts";
import { constraintPins, isHelmProvider, type Pin } from "../modules/provider-major.ts";
import type { ModuleNode } from "../modules/tree.ts";
import { type Dormant, dormantIn } from "./dormant.ts";
import { blocksOf, contentOf, type Part, partsOf } from "./parts.ts";
import { type Misreading, misreadingsIn } from "./references.ts";

/** How a root module's code fits the helm provider's two majors. It is read as written, so no input decides it. */
export interface HelmSyntax {
  /** Absent if nothing settles the major, or the constraints contradict each other. */
  readonly pin?: Pin;
  readonly breaks: () => readonly Break[];
  /** Those that it would have with this pin. */
  readonly breaksUnder: (pin: Pin) => readonly Break[];
}

/** A place that is written for the other major than the one of `pin`. */
export type Break = Form & {
  readonly pin: Pin;
  /** The module blocks that lead to it, outermost first. */
  readonly calls: readonly Block[];
  readonly doubt?: string;
};

type Form = {
  readonly span: Span;
  /** The top-level block that holds it. A local has none. */
  readonly block?: Block;
  /** In its module, such as `helm_release.app`, `provider.helm.west` or `local.revision`. */
  readonly address: string;
} & (
  | {
      readonly kind: "blocks";
      readonly part: Part;
      readonly dormant: readonly Dormant[];
      /** An override file changes its resource, and Terraform then drops these blocks without a word. */
      readonly isDropped: boolean;
    }
  | { readonly kind: "argument"; readonly part: Part }
  | { readonly kind: "constraint" | "lock" }
  | Misreading
);

interface Place {
  readonly node: ModuleNode;
  readonly calls: readonly Block[];
}

export function helmSyntaxOf(root: ModuleNode, pin: Pin | undefined, locked: Pin | undefined): HelmSyntax {
  const places = placesBelow(root);
  const conflicts = conflictsIn(places);
  const breaksUnder = (under: Pin): Break[] => {
    const misreadings = misreadingsIn(under.major);
    return places.flatMap(({ node, calls }) => {
      const doubt = node.module.hasDuplicates ? DOUBTS.fragments : undefined;
      const forms = [...misfitsIn(node, under.major), ...misreadings(node)];
      return forms.map((form) => ({ ...form, pin: under, calls, doubt }));
    });
  };
  // `init` stops at a conflict, and until that is settled nobody knows which form is right.
  if (conflicts.length > 0 || !pin) return { breaks: () => conflicts, breaksUnder };
  const stale: Break[] =
    locked && locked.major !== pin.major
      ? [{ kind: "lock", span: locked.span, address: "provider.helm", pin, calls: [] }]
      : [];
  return { pin, breaks: once(() => [...stale, ...breaksUnder(pin)]), breaksUnder };
}

/** Each module once, by the shortest way to it. */
function placesBelow(root: ModuleNode): Place[] {
  const places = new Map<ModuleNode, Place>([[root, { node: root, calls: [] }]]);
  for (const { node, calls } of places.values()) {
    for (const [name, child] of node.children) {
      const call = node.module.blocks.get(`module.${name}`);
      if (call && !places.has(child)) places.set(child, { node: child, calls: [...calls, call] });
    }
  }
  return [...places.values()];
}

/** The constraints that no release can meet together with the outermost one. */
function conflictsIn(places: readonly Place[]): Break[] {
  const [first, ...others] = places.flatMap((place) =>
    constraintPins(place.node.module).map((pin) => ({ ...place, pin })),
  );
  return others.flatMap(({ pin: { major, span }, calls, node }): Break[] => {
    if (!first || major === first.pin.major) return [];
    const doubt = node.module.hasDuplicates ? DOUBTS.fragments : undefined;
    return [{ kind: "constraint", span, address: "provider.helm", pin: first.pin, calls, doubt }];
  });
}

/** A release's arguments under provider 2 are left to its simulation, since a fix of those needs their values. */
function misfitsIn({ module }: ModuleNode, major: ProviderMajor): Form[] {
  const providers = module.settings.filter(isHelmProvider);
  return (major === 3 ? [...providers, ...module.blocks.values()] : providers).flatMap((block): Form[] => {
    const alias = constantText(attributeOf(block.body, "alias"));
    const address = isHelmProvider(block) ? ["provider.helm", alias ?? []].flat().join(".") : localAddressOf(block);
    if (major === 2) return argumentsIn(block.body, partsOf(block)).map((each) => ({ ...each, block, address }));
    return partsOf(block).flatMap((part): Form[] => {
      const blocks = blocksOf(block.body, part);
      // One argument takes the place of them all, so the first stands for them.
      const span = blocks[0]?.header;
      if (!span) return [];
      const isDropped = span.file === block.span.file && childNodes(block).some((each) => each.span.file !== span.file);
      return [{ kind: "blocks", part, span, block, address, isDropped, dormant: dormantIn(blocks, block, module) }];
    });
  });
}

function argumentsIn(body: Body, parts: readonly Part[]): { kind: "argument"; part: Part; span: Span }[] {
  return parts.flatMap((part) => [
    ...body.attributes
      .filter(({ name }) => name === part.argument)
      .map(({ nameSpan }) => ({ kind: "argument" as const, part, span: nameSpan })),
    ...blocksOf(body, part).flatMap((block) => argumentsIn(contentOf(block) ?? block.body, part.inner)),
  ]);
}
