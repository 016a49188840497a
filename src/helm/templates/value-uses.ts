import type { Action } from "./actions.ts";

/** The step to each key or item that a `range` visits. */
export const EACH = Symbol("each");
/** The step to a key that the template works out. */
export const COMPUTED = Symbol("computed");

export type Step = string | typeof EACH | typeof COMPUTED;

/** What template code does with a value. One that is `passed` goes to code that is not followed, such as an `include`. */
export interface Use {
  readonly path: readonly Step[];
  readonly how: "named" | "printed" | "passed";
}

export interface Uses {
  readonly uses: Use[];
  /** The keys that are looked up in something of unknown origin, and the texts that may be a path, such as `auth.password`. */
  readonly looseKeys: Set<string>;
}

/** The places in the values that an operand may be. Undefined stands for anything else. */
type Places = readonly (readonly Step[] | undefined)[];

interface Operand {
  readonly places: Places;
  /** The text of a literal, or a function's name. */
  readonly text?: string;
  readonly isFunction?: boolean;
}

const ELSEWHERE: Places = [undefined];
const MOST_PLACES = 16;
const LONGEST_PATH = 32;

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|`[^`]*`?|[$)]?[\w.]+|[$()|]/g;
const OPENING = /^(else\b\s*)?(?:(if|with|range|define|block|end)\b\s*)?(?:(?:(\$\w*)\s*,\s*)?(\$\w*)\s*:?=)?/;

/** Functions whose result is one of their arguments, or a part of one under the same keys. */
const CHOOSES = /^(default|coalesce|or|and|ternary|required|(mustD|d)eepCopy|omit|pick|unset|concat|compact|uniq)$/;
const CHANGES = /^((mustM|m)erge(Overwrite)?|set)$/;
const TESTS = /^(not|empty|eq|ne|[lg][te]|len|(kind|type)(Is|Of)|typeIsLike)$/;
const HOLDS = /^(include|template|dict|list|tuple|(mustA|a)ppend|prepend|first|last|values)$/;

/** Follows `.Values` through `with`, `range`, variables and `index`, within one template or named template. */
export function usesIn(actions: readonly Action[]): Uses {
  const reader = new Reader();
  for (const { text } of actions) reader.read(text);
  return reader.found;
}

class Reader {
  readonly found: Uses = { uses: [], looseKeys: new Set() };
  /** The dot of each open block. */
  readonly #dots: Places[] = [];
  /** A variable keeps all that it was ever given, so no branch or inner scope hides a use. */
  readonly #variables = new Map<string, Places>();

  read(text: string): void {
    const [opening = "", isElse, keyword, key, variable] = OPENING.exec(text) ?? [];
    if (isElse || keyword === "end") this.#dots.pop();
    const result = this.#evaluate(text.slice(opening.length));
    const places = keyword === "range" ? this.#below(result, EACH) : result;
    if (key) this.#variables.set(key, ELSEWHERE);
    if (variable) this.#variables.set(variable, this.#fewEnough([...(this.#variables.get(variable) ?? []), ...places]));
    if (keyword === "with" || keyword === "range") this.#dots.push(places);
    else if (keyword === "define" || keyword === "block") this.#dots.push(ELSEWHERE);
    else if (keyword === "if" || isElse) this.#dots.push(this.#dot);
    if (keyword === "block") this.#note(places, "passed");
    else if (!keyword && !variable) this.#note(places, "printed");
  }

  get #dot(): Places {
    return this.#dots.at(-1) ?? ELSEWHERE;
  }

  #evaluate(pipeline: string): Places {
    const outer: { command: Operand[]; piped: Operand[] }[] = [];
    let open: (typeof outer)[number] = { command: [], piped: [] };
    const result = (): Places => this.#call([...open.command, ...open.piped]);
    for (const token of pipeline.match(TOKEN) ?? []) {
      if (token === "(") {
        outer.push(open);
        open = { command: [], piped: [] };
      } else if (token === "|") open = { command: [], piped: [{ places: result() }] };
      else if (token.startsWith(")")) {
        const places = this.#along(result(), token);
        open = outer.pop() ?? open;
        open.command.push({ places });
      } else open.command.push(this.#operand(token));
    }
    return result();
  }

  #operand(token: string): Operand {
    // Helpers take the path of a value as a text, and look it up step by step.
    if (/^"\w+(\.\w+){1,8}"$/.test(token)) this.found.looseKeys.add(token.slice(1, -1));
    if (/^["`]/.test(token)) return { places: [], text: token.slice(1, -1) };
    if (token.startsWith(".")) return { places: this.#along(this.#dot, token) };
    if (!token.startsWith("$")) return { places: [], text: token, isFunction: !/^(\d|true$|false$|nil$)/.test(token) };
    return { places: this.#along(this.#variables.get(token.split(".", 1)[0] ?? "") ?? ELSEWHERE, token) };
  }

  #call([first, ...operands]: readonly Operand[]): Places {
    if (!first?.isFunction) return first?.places ?? [];
    const name = first.text ?? "";
    if (/^(index|get|hasKey|dig|pluck)$/.test(name)) return this.#lookUp(name, operands);
    // A context that is built by hand still calls the values by their name.
    const given = operands.flatMap(({ places }, at) =>
      operands[at - 1]?.text === "Values" ? places.filter((path) => path?.length !== 0) : places,
    );
    if (CHANGES.test(name) || HOLDS.test(name)) this.#note(given, "passed");
    if (CHOOSES.test(name) || CHANGES.test(name)) return this.#fewEnough(given);
    if (!TESTS.test(name) && !HOLDS.test(name)) this.#note(given, "printed");
    return ELSEWHERE;
  }

  #lookUp(name: string, operands: readonly Operand[]): Places {
    const [maps, keys, fallback] =
      name === "dig"
        ? [operands.slice(-1), operands.slice(0, -2), operands.slice(-2, -1)]
        : name === "pluck"
          ? [operands.slice(1), operands.slice(0, 1), []]
          : [operands.slice(0, 1), operands.slice(1), []];
    const found = keys.reduce(
      (places, { text, isFunction }) => this.#below(places, text === undefined || isFunction ? COMPUTED : text),
      this.#fewEnough(maps.flatMap(({ places }) => places)),
    );
    // Its result is a list, which is not followed.
    if (name === "pluck") this.#note(found, "passed");
    return name === "hasKey" || name === "pluck" ? ELSEWHERE : [...found, ...fallback.flatMap(({ places }) => places)];
  }

  #along(start: Places, token: string): Places {
    const keys = token.split(".").slice(1).filter(Boolean);
    const at = keys.lastIndexOf("Values");
    const subchart = at > 1 && keys[at - 2] === "Subcharts" ? keys.slice(at - 1, at) : [];
    return keys.slice(at + 1).reduce((places, key) => this.#below(places, key), at === -1 ? start : [subchart]);
  }

  #below(places: Places, step: Step): Places {
    if (step === "Values") return [[]];
    if (typeof step === "string" && places.includes(undefined)) this.found.looseKeys.add(step);
    const below: Places = places.map((path) => (path && path.length < LONGEST_PATH ? [...path, step] : undefined));
    this.#note(below, "named");
    return below;
  }

  #fewEnough(places: Places): Places {
    const distinct = [...new Set(places)];
    if (distinct.length <= MOST_PLACES) return distinct;
    this.#note(distinct, "passed");
    return ELSEWHERE;
  }

  #note(places: Places, how: Use["how"]): void {
    for (const path of places) if (path) this.found.uses.push({ path, how });
  }
}
