import type { Path } from "../../value/value.ts";
import { shapesOf } from "../api-server/shape.ts";
import type { Problem, ProblemCode } from "../problem.ts";
import type { Schema } from "../schema/schema.ts";

/** What the conversion of one manifest is told, and what it gathers. */
export interface Conversion {
  readonly isBuiltIn: boolean;
  readonly isNewerThanTable: boolean;
  /** As `Place.address` spells them. */
  readonly computedFields: ReadonlySet<string>;
  readonly problems: Problem[];
  /** The nulls that are sent as `{}`. */
  readonly nullObjects: Place[];
}

/** A node of the manifest, and what its ancestors mean for it. */
export interface Place {
  readonly conversion: Conversion;
  readonly schema: Schema;
  readonly parent?: Place;
  readonly path: Path;
  /** The provider's own path, in which `.field` and `["key"]` are different steps. */
  readonly address: string;
  /** At or below one of `computed_fields`, where the reply may differ from the plan. */
  readonly isComputed: boolean;
  /** Below a list or a map, where the provider loses its complaint about an unknown field. */
  readonly isInCollection: boolean;
  /** False below an object given for a map, or the reverse: the provider cannot look the place up in the manifest. */
  readonly isFound: boolean;
}

export function rootPlace(schema: Schema, conversion: Conversion): Place {
  return { conversion, schema, path: [], address: "", isComputed: false, isInCollection: false, isFound: true };
}

export function placeBelow(parent: Place, step: string | number, schema: Schema, isFound = true): Place {
  const isElement = typeof step === "number" || parent.schema.values !== undefined;
  const address = parent.address + (isElement ? `[${JSON.stringify(step)}]` : `.${step}`);
  return {
    conversion: parent.conversion,
    schema,
    parent,
    path: [...parent.path, step],
    address,
    isComputed: parent.isComputed || parent.conversion.computedFields.has(address),
    isInCollection: parent.isInCollection || isElement,
    isFound: parent.isFound && isFound,
  };
}

/** Whether the server reads the place into a Go type, which changes some values. Custom resources are kept as sent. */
export function isGoTyped(place: Place): boolean {
  return place.conversion.isBuiltIn || place.path[0] === "metadata";
}

export function problemAt(place: Place, code: ProblemCode, needs: string, more: Partial<Problem> = {}): Problem {
  return { code, outcome: "fails", path: place.path, needs, shapes: shapesOf(place.schema), ...more };
}

export function report(place: Place, code: ProblemCode, needs: string, more?: Partial<Problem>): void {
  place.conversion.problems.push(problemAt(place, code, needs, more));
}
