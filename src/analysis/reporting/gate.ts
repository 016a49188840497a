import type { Chart } from "../../helm/chart.ts";
import { unlessInvalid } from "../../helm/chart-node.ts";
import { unlessPastLimit } from "../../limits.ts";
import { Memo, once, oncePer } from "../../memo.ts";
import type { Phrase } from "../../report/phrase.ts";
import { type Subject, sidesOf } from "../../resources/model.ts";
import {
  givenTo,
  markedOnOtherSide,
  type Placed,
  secretsAtFailures,
  sourceSecretsOf,
  valueSecretsOf,
} from "../../resources/secrets.ts";
import type { Target } from "../../resources/target.ts";
import { Gate, isTelling, wordsOf } from "../../secrets/gate.ts";
import { FoundSecrets, ValueSecrets } from "../../secrets/in-values.ts";
import { markersInWords } from "../../secrets/markers.ts";
import { assumptionsOf } from "../../terraform/inputs/alternatives.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { keySuffix } from "../../terraform/modules/repetition.ts";
import { NOWHERE } from "../../value/build.ts";
import { keysOf } from "../../value/path.ts";
import { scalarText } from "../../value/text.ts";
import { fromJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { withoutKeys } from "../change/addresses.ts";
import { withOpenDefaults } from "../inputs/unset.ts";

/** Fields of a report that no value can reach, or that were made safe where they were made. */
const SAFE = new Set([
  ...["rule", "severity", "fingerprint", "type", "checked", "reasonCode", "change", "folded", "risk"],
  ...["sites", "file", "root", "environments", "related", "resource", "address", "fix"],
]);
const SENTENCES = new Set(["reason", "message", "label"]);
const PHRASES = new Set(["title", "text", "remedy", "evidence"]);

/** The one way out of the engine. Every text in the item is hidden in, so a new field is safe by default. */
export function throughGate<Item>(item: Item, gate: Gate): Item {
  const pass = (value: unknown, field: string): unknown => {
    if (SAFE.has(field)) return value;
    if (typeof value === "string") return SENTENCES.has(field) ? gate.sentence(value) : gate.quote(value);
    if (Array.isArray(value))
      return PHRASES.has(field) ? gate.phrase(value as Phrase) : value.map((each) => pass(each, field));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, pass(inner, name)]));
  };
  return pass(item, "") as Item;
}

/**
 * For all that is said about a resource, before and after a change. Another resource's secrets cannot get there, and
 * to hide those too would only garble it.
 */
export async function gateOf(sides: readonly Subject[], more = new FoundSecrets()): Promise<Gate> {
  const subjects = sides.flatMap(sidesOf);
  const given = [
    more,
    ...subjects.map(secretsOf),
    ...subjects.flatMap((subject) => declaredOnOtherSide(subject, subjects)),
  ];
  const sequels = subjects.flatMap((subject) => subject.sequels?.().map((sequel) => sequel.subject) ?? []);
  const charts = await Promise.all(
    [...subjects, ...sequels].map((subject) => subject.chart?.().catch(() => undefined)),
  );
  const own = charts.flatMap((chart, index) => {
    const subject = subjects[index];
    return chart && subject?.localChart ? defaultsOf(chart, subject.target) : [];
  });
  const secrets = new Set([...given, ...own].flatMap((found) => [...found.secrets]));
  const publicWords = once(() => {
    // What a patch has made may be a secret in another spelling, so only what was written counts.
    const texts = [
      ...new Set(given.slice(1).flatMap(({ otherTexts }) => [...otherTexts])),
      ...subjects.flatMap(({ target }) => inputNamesOf(target)),
    ];
    const telling = [...secrets].filter((secret) => isTelling(secret)).map((secret) => secret.toLowerCase());
    // A value may be a second copy of a secret.
    const names = texts.filter(
      (text) =>
        /^[\w./:-]*$/.test(text) &&
        !secrets.has(text) &&
        !telling.some((secret) => text.toLowerCase().includes(secret)),
    );
    const keys = [
      ...given.flatMap(({ keys }) => [...keys]),
      ...subjects.map(({ target }) => withoutKeys(target.resource.address)),
    ];
    return new Set([...keys, ...names].flatMap(wordsOf));
  });
  return new Gate({
    secrets,
    nearby: subjects.flatMap(({ target }) => sourceSecretsOf(target).texts()),
    isPublic: (word) => publicWords().has(word) || charts.some((chart) => chart && wordsOfChart(chart).has(word)),
  });
}

/** For what is said about a root module, and about no value. */
export function gateOfFiles(deployment: Pick<Target, "files" | "parsed">): Gate {
  return new Gate({ nearby: sourceSecretsOf(deployment).texts() });
}

/** An instance's key comes from a value, and may be a whole manifest. */
export function addressOf(target: Target): string {
  const spelt = (key: Value): string => markersInWords(keySuffix(scalarText(key) ?? ""));
  return target.resource.keys.reduce(
    (address, key) => address.replace(spelt(key), () => spelt(valueSecretsOf(target).masked(key))),
    target.resource.address,
  );
}

const foundByResource = new Memo<FoundSecrets, ResourceInstance>(new WeakMap());

export function secretsOf(subject: Subject): FoundSecrets {
  return foundByResource.get(subject.target.resource, () => {
    const found = secretsIn(givenTo(subject), subject.target);
    for (const text of secretsAtFailures(subject.target)) found.secrets.add(text);
    return found;
  });
}

export function secretsIn(values: readonly Placed[], target: Target, secrets = valueSecretsOf(target)): FoundSecrets {
  const found = new FoundSecrets();
  for (const [value, secrecy] of values) secrets.collect(value, secrecy, found);
  return found;
}

/** The change that marks a value as sensitive must not show what it was. */
function declaredOnOtherSide(subject: Subject, sides: readonly Subject[]): FoundSecrets[] {
  const { target } = subject;
  return sides
    .filter((side) => side !== subject)
    .flatMap((other) => {
      const wider = sourceSecretsOf(target).withNamesOf(sourceSecretsOf(other.target));
      const named = wider ? [secretsIn(givenTo(subject), target, new ValueSecrets(wider))] : [];
      // A plan marks a whole text of its state for one secret in it, which says nothing of the code's values.
      return other.target.planned ? named : [...named, secretsIn(markedOnOtherSide(subject, other), target)];
    });
}

/** A chart in the repository may have a password among its defaults. */
function defaultsOf(chart: Chart, target: Target): FoundSecrets {
  const defaults = unlessPastLimit(() => unlessInvalid(() => chart.defaults)) ?? {};
  return secretsIn([[fromJson(defaults, NOWHERE), "none"]], target);
}

/** Of the inputs that a finding or a reason may name. */
function inputNamesOf(target: Target): string[] {
  return [...assumptionsOf(target.resource), ...withOpenDefaults(target).defaults].flatMap(({ input }) => [
    input.variable,
    ...keysOf(input.path),
  ]);
}

const wordsOfChart = oncePer(
  (chart: Chart) => new Set([...chart.templates()].flatMap(([name, text]) => [...new Set(wordsOf(`${name} ${text}`))])),
);
