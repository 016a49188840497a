import type { ValuesFailure, ValuesInput } from "../helm/model.ts";
import { type TreeNode, walk } from "../value/tree.ts";
import { chartDropsQuotes } from "./chart-drops-quotes.ts";
import { hclOctal } from "./hcl-octal.ts";
import { invalidValue } from "./invalid-value.ts";
import { manifestCollectionType } from "./manifest-collection-type.ts";
import { manifestNull } from "./manifest-null.ts";
import { manifestRewritten } from "./manifest-rewritten.ts";
import type { Need, Rule, Scene, Suspect } from "./rule.ts";
import { setCollection } from "./set-collection.ts";
import { setEmptyList } from "./set-empty-list.ts";
import { setForcedString } from "./set-forced-string.ts";
import { setIndexGap } from "./set-index-gap.ts";
import { setLiteral } from "./set-literal.ts";
import { setNameEscaping } from "./set-name-escaping.ts";
import { setNull } from "./set-null.ts";
import { setParentShape } from "./set-parent-shape.ts";
import { setTypeCoercion } from "./set-type-coercion.ts";
import { setValueEscaping } from "./set-value-escaping.ts";
import { silentNeeds } from "./silent-needs.ts";
import { terraformCoercion } from "./terraform-coercion.ts";
import { unknownField } from "./unknown-field.ts";
import { valuesNotYaml } from "./values-not-yaml.ts";
import { wrongShape } from "./wrong-shape.ts";
import { wrongType } from "./wrong-type.ts";
import { yamlDroppedText } from "./yaml-dropped-text.ts";
import { yamlIndentation } from "./yaml-indentation.ts";
import { yamlScalarType } from "./yaml-scalar-type.ts";
import { yamlSyntax } from "./yaml-syntax.ts";

/** Where two rules explain one problem, the earlier one is tried first: the particular before the general. */
const RULES: readonly Rule[] = [
  setLiteral,
  setEmptyList,
  setCollection,
  setNameEscaping,
  setValueEscaping,
  setNull,
  setIndexGap,
  setParentShape,
  valuesNotYaml,
  yamlIndentation,
  yamlSyntax,
  yamlDroppedText,
  hclOctal,
  unknownField,
  terraformCoercion,
  setTypeCoercion,
  setForcedString,
  yamlScalarType,
  manifestNull,
  manifestCollectionType,
  manifestRewritten,
  invalidValue,
  wrongShape,
  wrongType,
  chartDropsQuotes,
];

export function inputSuspects({ entries, documents }: ValuesInput, scene: Scene): Suspect[] {
  const texts = documents.filter((document) => document.kind === "string");
  return RULES.flatMap((rule) => [
    ...entries.flatMap((entry) => rule.inEntry?.(entry, scene) ?? []),
    ...texts.flatMap((document) => rule.inDocument?.(document, scene) ?? []),
  ]);
}

export function valueSuspects(scene: Scene): Suspect[] {
  return [...walk(scene.root)].flatMap((node) => RULES.flatMap((rule) => rule.inValue?.(node, scene) ?? []));
}

export function needSuspects(node: TreeNode, need: Need, scene: Scene): Suspect[] {
  return RULES.flatMap((rule) => rule.forNeed?.(node, need, scene) ?? []);
}

export function failureSuspects(failure: ValuesFailure, input: ValuesInput, scene: Scene): Suspect[] {
  return RULES.flatMap((rule) => rule.forFailure?.(failure, input, scene) ?? []);
}

/** Suspects of a type that nothing refuses. `rendered` is the rendered text, if there is one. */
export function silentSuspects(scene: Scene, rendered: string | undefined): Suspect[] {
  return [...walk(scene.root)].flatMap((node) =>
    silentNeeds(node, scene)
      .filter(({ harm, likely }) =>
        rendered === undefined ? likely || !harm.possible : (harm.possible?.(rendered) ?? true),
      )
      .flatMap(({ need, harm, likely }) =>
        needSuspects(node, need, scene)
          // Only a mend of this one value can show that this one does the harm.
          .filter(({ mends }) => mends.length === 1)
          .slice(0, 1)
          .map((suspect) => ({ ...suspect, harm, likely })),
      ),
  );
}
