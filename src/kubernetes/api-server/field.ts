import { isJsonObject, jsonAt, jsonList } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import { type Schema, schemaBelow } from "../schema/schema.ts";
import { REFUSED } from "./decode.ts";
import { invalidValue, missingField } from "./shape.ts";

export interface Validation {
  readonly problems: Problem[];
  readonly isNewerThanTable: boolean;
}

/** A place in a decoded object. Its getters give nothing for an unknown, so that no rule can fail on one. */
export class Field {
  constructor(
    readonly json: Json | undefined,
    readonly schema: Schema,
    readonly path: Path,
    readonly validation: Validation,
  ) {}

  get isUnknown(): boolean {
    return typeof this.json === "string" && hasMarker(this.json);
  }

  /** Certainly not set. Go cannot tell an empty collection, or most zero values, from a field that was left out. */
  get isUnset(): boolean {
    const { json, schema } = this;
    if (Array.isArray(json)) return json.length === 0;
    if (isJsonObject(json)) return schema.values !== undefined && Object.keys(json).length === 0;
    return json === undefined || (!json && schema.zero !== undefined);
  }

  /** Certainly set. */
  get isSet(): boolean {
    return !this.isUnset && !this.isUnknown;
  }

  get text(): string | undefined {
    return typeof this.json === "string" && this.isSet ? this.json : undefined;
  }

  get number(): number | undefined {
    return typeof this.json === "number" && this.isSet ? this.json : undefined;
  }

  get key(): string {
    return String(this.path.at(-1));
  }

  get items(): Field[] {
    const schema = this.schema.items ?? {};
    return jsonList(this.json).map((item, index) => new Field(item, schema, [...this.path, index], this.validation));
  }

  /** The fields of an object or the entries of a map, without those whose key is unknown. */
  get entries(): Field[] {
    return this.keys.filter((key) => !hasMarker(key)).map((key) => this.get(key));
  }

  get(key: string, ...deeper: string[]): Field {
    const present = jsonAt(this.json, [key]);
    const mayBePresent = present === undefined && (this.isUnknown || this.keys.some(hasMarker));
    const schema = schemaBelow(this.schema, key) ?? {};
    const field = new Field(mayBePresent ? REFUSED : present, schema, [...this.path, key], this.validation);
    return deeper.reduce((outer, next) => outer.get(next), field);
  }

  report(problem: Problem): void {
    this.validation.problems.push(problem);
  }

  invalid(needs: string): void {
    this.report(invalidValue(this.path, this.schema, needs));
  }

  missing(needs?: string): void {
    this.report(missingField(this.path, this.schema, needs));
  }

  private get keys(): string[] {
    return isJsonObject(this.json) ? Object.keys(this.json) : [];
  }
}
