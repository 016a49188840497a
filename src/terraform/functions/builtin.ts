import type { Decimal } from "decimal.js";
import { string } from "../../value/build.ts";
import type { Text } from "../../value/text.ts";
import type { Type } from "../../value/type.ts";
import { isKnown } from "../../value/unknown.ts";
import type { OriginOf, Sequence, StringValue, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { convert } from "../types/convert.ts";

/** What the evaluator lends to a function. Paths are as the author gave them, and undefined means "not known". */
export interface CallSite {
  readonly span: Span;
  /** Names the result, should it be unknown. */
  readonly identity: string;
  readFile(path: string, isSensitive: boolean): StringValue | undefined;
  readBytes?(path: string): Buffer | undefined;
  /** Says that the file which the first argument names could not be read. */
  noteMissingFile?(call: Call): void;
  fileExists(path: string): boolean | undefined;
  /** Every file below the folder, at any depth, relative to it. */
  listFiles(folder: string): string[] | undefined;
  renderTemplate(template: StringValue, variables: Value): Value;
  /** Counts characters or elements that are about to be built, and throws once there are too many. */
  charge(size: number): void;
}

/** Go's parsers, or a provider's own code, decide what these accept, and helmproof follows them only closely. */
const APPROXIMATED = /^(?:cidr|time|text(?:en|de)code|provider::|(?:csvdecode|formatdate|uuidv5|fileset|log|pow)$)/;

/** One call of a function, and the ways to make its result. */
export class Call {
  readonly site: CallSite;
  readonly origin: OriginOf<"call">;

  constructor(name: string, args: readonly Value[], site: CallSite) {
    this.site = site;
    this.origin = { step: "call", name, arguments: args, span: site.span };
  }

  /** `reason` continues a sentence that starts with the function's name. An unknown argument casts a doubt on it. */
  error(reason: string): EvaluationError {
    if (APPROXIMATED.test(this.origin.name)) return this.refusal(reason, { doubt: DOUBTS.implementation });
    return this.refusal(reason, this.origin.arguments.every(isKnown) ? {} : { doubt: DOUBTS.unknown });
  }

  /** An error that stays whatever the unknowns among the arguments turn out to be. */
  refusal(reason: string, details?: EvaluationError["details"]): EvaluationError {
    return new EvaluationError(`${this.origin.name}() ${reason}.`, this.site.span, details);
  }

  convert(value: Value, type: Type, inferred = false): Value {
    return convert(value, type, { span: this.site.span, by: "function", inferred });
  }

  /** The result is an argument, or a part of one. */
  handOn<V extends Value>(value: V): V {
    return { ...value, origin: { ...this.origin, from: value.origin } };
  }

  string(value: string): StringValue {
    return string(value, this.origin);
  }

  /** Text that the function made up, from a source that may be sensitive. */
  computed(value: string, sensitive?: boolean): Text {
    return { value, pieces: [{ kind: "computed", length: value.length, origin: this.origin, sensitive }] };
  }

  list(items: readonly Value[], element: Type | undefined): Sequence {
    return { kind: "list", items, element, origin: this.origin };
  }
}

export interface Parameter<T> {
  /** The argument is converted to this first. */
  readonly type: Type;
  readonly nullable?: boolean;
  /** Undefined if too little of the argument is known, which makes the result unknown. */
  read(value: Value, call: Call): T | undefined;
}

/** Undefined stands for an unknown. */
export type Result = Value | string | boolean | number | Decimal | undefined;

export interface Builtin {
  readonly parameters: readonly Parameter<unknown>[];
  readonly rest?: Parameter<unknown>;
  /** The type of the result when it is unknown. */
  readonly returns: Type;
  /**
   * By default, anything sensitive inside an argument makes the whole result sensitive. With `kept`, the function
   * carries the marks of elements and pieces along. With `own`, it alone decides.
   */
  readonly marks?: "kept" | "own";
  run(call: Call, ...args: unknown[]): Result;
}

export type Builtins = Readonly<Record<string, Builtin>>;

type ParametersFor<Args extends unknown[]> = { readonly [Index in keyof Args]: Parameter<Args[Index]> };

export function define<Args extends unknown[]>(
  parameters: ParametersFor<Args>,
  returns: Type,
  run: (call: Call, ...args: NoInfer<Args>) => Result,
): Builtin {
  return { parameters, returns, run };
}

/** `run` gets the further arguments as one array. */
export function defineVariadic<Args extends unknown[], Rest>(
  parameters: ParametersFor<Args>,
  rest: Parameter<Rest>,
  returns: Type,
  run: (call: Call, ...args: NoInfer<[...Args, Rest[]]>) => Result,
): Builtin {
  return { parameters, rest, returns, run };
}

export function keepingMarks(builtins: Builtins): Builtins {
  return Object.fromEntries(Object.entries(builtins).map(([name, builtin]) => [name, { ...builtin, marks: "kept" }]));
}
