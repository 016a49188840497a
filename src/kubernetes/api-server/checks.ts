// The pieces that the rules for built-in types are made of.
import type { Field } from "./field.ts";
import { type Format, LABEL_VALUE, PORT_NAME, QUALIFIED_NAME } from "./formats.ts";
import { notAMember } from "./shape.ts";

export type Check = (field: Field) => void;

/** Checks by the name of the Go type that they apply to. */
export type Rules = Readonly<Record<string, Check>>;

export function all(...checks: Check[]): Check {
  return (field) => {
    for (const check of checks) check(field);
  };
}

export function fields(checks: Record<string, Check>): Check {
  return (field) => {
    for (const [name, check] of Object.entries(checks)) check(field.get(name));
  };
}

/** For each item of a list, or each value of a map. */
export function each(check: Check): Check {
  return (field) => {
    for (const inner of [...field.items, ...field.entries]) check(inner);
  };
}

export const required: Check = (field) => {
  if (field.isUnset) field.missing();
};

export function forbidden(needs: string): Check {
  return (field) => {
    if (field.isSet) field.invalid(needs);
  };
}

export function text(format: Format): Check {
  return (field) => {
    if (field.text !== undefined && !format.accepts(field.text)) field.invalid(format.needs);
  };
}

export function keys(format: Format): Check {
  return each((entry) => {
    if (format.accepts(entry.key)) return;
    entry.report({ code: "invalid-key", outcome: "fails", path: entry.path, needs: format.needs });
  });
}

export function oneOf(...members: string[]): Check {
  return (field) => {
    const { text } = field;
    if (text === undefined || members.includes(text)) return;
    const isMiscased = members.some((member) => member.toLowerCase() === text.toLowerCase());
    const mayBeNew = field.validation.isNewerThanTable && /^[A-Z][A-Za-z]+$/.test(text) && !isMiscased;
    if (!mayBeNew) field.report(notAMember(field.path, field.schema, members));
  };
}

export function between(least: number, most: number, needs = `a number from ${least} to ${most}`): Check {
  return (field) => {
    if (field.number !== undefined && (field.number < least || field.number > most)) field.invalid(needs);
  };
}

export function atLeast(least: number): Check {
  return between(least, Infinity, `a number that is at least ${least}`);
}

/** Of several that are set, each is reported: any of them may be the one too many. */
export function atMostOne(...names: string[]): Check {
  return (field) => {
    const present = names.map((name) => field.get(name)).filter((inner) => inner.isSet);
    const needs = `only one of ${present.map((inner) => inner.key).join(" and ")}`;
    if (present.length > 1) for (const inner of present) inner.invalid(needs);
  };
}

export function atLeastOne(...names: string[]): Check {
  return (field) => {
    if (names.every((name) => field.get(name).isUnset)) field.missing(`one of ${names.join(", ")}`);
  };
}

export function exactlyOne(...names: string[]): Check {
  return all(atLeastOne(...names), atMostOne(...names));
}

export function distinct(candidates: readonly Field[]): void {
  const seen = new Set<string>();
  for (const field of candidates) {
    if (!field.text) continue;
    if (seen.has(field.text)) field.invalid(`a ${field.key} that no other item has`);
    seen.add(field.text);
  }
}

export function distinctField(name: string): Check {
  return (list) => distinct(list.items.map((item) => item.get(name)));
}

export const notNegative = atLeast(0);
export const labels = all(keys(QUALIFIED_NAME), each(text(LABEL_VALUE)));
export const portNumber = between(1, 65535);

export const portNumberOrName: Check = (field) => {
  const needs = /^\d+$/.test(field.text ?? "") ? "an integer, or a port name with a letter in it" : PORT_NAME.needs;
  all(portNumber, text({ ...PORT_NAME, needs }))(field);
};

export const countOrPercent = all(
  notNegative,
  text({ needs: "an integer, or a percentage such as 25%", accepts: (value) => /^\d+%$/.test(value) }),
);

export const countOrPercentOfAll = all(
  countOrPercent,
  text({ needs: "at most 100%", accepts: (value) => !/^\d+%$/.test(value) || Number.parseInt(value, 10) <= 100 }),
);
