import type { Span } from "../workspace/span.ts";

export interface Diagnostic {
  readonly span: Span;
  /** A sentence that names the cause. It never quotes a value. */
  readonly message: string;
}

export type Parsed<Node> =
  { readonly node: Node; readonly error?: undefined } | { readonly node?: undefined; readonly error: Diagnostic };

/** A block's body spans its braces. Attributes and blocks are in source order. */
export interface Body {
  readonly span: Span;
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
}

export interface Attribute {
  readonly kind: "attribute";
  readonly span: Span;
  readonly name: string;
  readonly nameSpan: Span;
  readonly value: Expression;
}

export interface Block {
  readonly kind: "block";
  readonly span: Span;
  readonly type: string;
  readonly labels: readonly string[];
  /** The type and the labels. */
  readonly header: Span;
  readonly body: Body;
}

/** A bare key such as `a` in `{ a = 1 }` is a string literal. */
export interface ObjectItem {
  readonly kind: "item";
  readonly span: Span;
  readonly key: Expression;
  readonly value: Expression;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

/** How text is written, which decides how it is escaped. `template` is a template file, `plain` a file read as it is. */
export type TextSyntax = "quoted" | "heredoc" | "template" | "plain";

/** Each span covers the whole expression, with its quotes, brackets or heredoc markers. */
export type Expression = { readonly span: Span } & (
  | { readonly kind: "literal"; readonly value: string | boolean | null }
  | { readonly kind: "number"; readonly digits: string }
  | { readonly kind: "template"; readonly syntax: TextSyntax; readonly parts: readonly TemplatePart[] }
  | { readonly kind: "tuple"; readonly items: readonly Expression[] }
  | { readonly kind: "object"; readonly items: readonly ObjectItem[] }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "member"; readonly target: Expression; readonly name: string }
  | { readonly kind: "index"; readonly target: Expression; readonly key: Expression }
  | { readonly kind: "splat"; readonly target: Expression; readonly each: Expression }
  | { readonly kind: "splat-item" }
  | {
      readonly kind: "call";
      readonly name: string;
      readonly arguments: readonly Expression[];
      readonly expandsLast: boolean;
    }
  | { readonly kind: "unary"; readonly operator: "!" | "-"; readonly operand: Expression }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: "conditional";
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | { readonly kind: "parentheses"; readonly inner: Expression }
  | (Loop & {
      readonly kind: "for";
      /** Present in the object form only. */
      readonly key?: Expression;
      readonly value: Expression;
      readonly condition?: Expression;
      readonly groups: boolean;
    })
);

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export interface Loop {
  readonly keyName?: string;
  readonly valueName: string;
  readonly collection: Expression;
}

/**
 * Escapes, strip markers and a heredoc's indentation are already applied to `text`. Text is split around them:
 * either a part's span is as long as its text and maps to it one to one, or the part is a single escape.
 */
export type TemplatePart = { readonly span: Span } & (
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "interpolation"; readonly expression: Expression }
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly whenTrue: readonly TemplatePart[];
      readonly whenFalse: readonly TemplatePart[];
    }
  | (Loop & { readonly kind: "repeat"; readonly body: readonly TemplatePart[] })
);

export type SyntaxNode = Attribute | Block | ObjectItem | Expression | TemplatePart;
