import { stepsOf } from "../../edits/journey.ts";
import { code, type Phrase, plainText, say } from "../../report/phrase.ts";
import type { Finding, Fix, JourneyRow, Lines } from "../../report/report.ts";
import { scalarText } from "../../value/text.ts";
import { isRemote } from "../../workspace/mount.ts";
import { positionAt } from "../../workspace/span.ts";
import { faultKey } from "../outcome.ts";
import { digestOf } from "../renders.ts";
import { type Case, type Hit, homeOf, linesOf, severityOf, spanOf } from "./case.ts";
import { namesSecret, Secrets } from "./secrets.ts";

const MOST_LINES = 7;
const APPLY = code("terraform apply");

export interface Remedy {
  readonly fix: Fix;
  readonly words: Phrase;
}

export function fingerprintOf({ outcome, fault }: Hit): string {
  return digestOf([outcome.identity, faultKey(fault)]).slice(0, 16);
}

export function findingOf(hits: Case, remedy: Remedy | undefined): Finding {
  const [hit] = hits;
  const { target, fault, outcome } = hit;
  const secrets = new Secrets(target.resource);
  const isSecret = isUnmarkedSecret(hit);
  const scrub = (phrase: Phrase): Phrase => secrets.scrub(isSecret ? withoutValue(phrase, hit) : phrase);

  const span = spanOf(hit);
  const whole = linesOf(target.files, span);
  const lines = { ...whole, endLine: Math.min(whole.endLine, whole.line + MOST_LINES - 1) };
  const text = target.files.text(span.file);
  const title = scrub(titleOf(hit));
  const journey = journeyOf(hit).map(({ label, text }) => ({ label, text: scrub(text) }));
  const shown = [lines, ...(remedy?.fix.edits ?? [])];
  const secretSpans = [
    ...hits.flatMap((each) => new Secrets(each.target.resource).spans),
    ...(isSecret
      ? stepsOf(fault.suspect.subject)
          .slice(-1)
          .map((step) => step.span)
      : []),
  ];
  return {
    rule: fault.suspect.rule,
    severity: severityOf(hit),
    ...lines,
    column: positionAt(text, span.start).column,
    endColumn: positionAt(
      text,
      span.start + text.slice(span.start, span.end).split("\n").slice(0, MOST_LINES).join("\n").trimEnd().length,
    ).column,
    resource: target.resource.address,
    message: [plainText(title), ...journey.map(({ label, text }) => `${label} ${plainText(text)}.`)].join(" "),
    title,
    journey,
    remedy: scrub(remedy?.words ?? fault.suspect.advice),
    evidence: say`${remedy ? "Checked" : "Found"} by ${outcome.method}${remedy ? " with this change" : ""}.`,
    fix: remedy?.fix ?? null,
    environments: [...new Set(hits.map((each) => each.target.environment))].filter((name) => name !== "").sort(),
    related: relatedTo(hit, lines),
    sensitiveSource: secretSpans.some((secret) => shown.some((range) => overlap(range, linesOf(target.files, secret)))),
    fingerprint: hits.map(fingerprintOf).sort()[0] ?? "",
  };
}

function overlap(a: Lines, b: Lines): boolean {
  return a.file === b.file && a.line <= b.endLine && b.line <= a.endLine;
}

/** A value that nothing marks as sensitive, but whose place shows it to be secret. A switch or a key is none. */
function isUnmarkedSecret({ outcome, fault: { suspect } }: Hit): boolean {
  const isSecretData = outcome.identity.startsWith("Secret ") && suspect.path[0] === "data";
  const isSwitch = /^(true|false|yes|no|on|off)$/i.test(scalarText(suspect.subject) ?? "");
  return (isSecretData || namesSecret(suspect.path)) && !isSwitch && suspect.rule !== "unread-key";
}

/** Every quoted value goes, in whatever spelling. Paths and names of functions stay. */
function withoutValue(phrase: Phrase, { fault: { suspect } }: Hit): Phrase {
  const quoted = [...suspect.wrote, ...(suspect.arrives ?? [])].flatMap((part) =>
    typeof part === "string" ? [] : part.code,
  );
  const isValue = (text: string): boolean =>
    /^["'{[\d]/.test(text) || quoted.some((own) => text.includes(own.replace(/^"(.+)"$/, "$1")));
  return phrase.map((part) => (typeof part !== "string" && isValue(part.code) ? "a secret" : part));
}

function titleOf({ target, fault }: Hit): Phrase {
  const { cause } = fault.suspect;
  if (fault.effect === "silent") return say`This applies, but deploys something else: ${cause}.`;
  if (fault.effect === "unproven") return say`This is probably not what was meant: ${cause}.`;
  if (fault.effect === "note") return say`This may have no effect: ${cause}.`;
  if (target.resource.enabled === "off") return say`${APPLY} will fail once this resource is switched on: ${cause}.`;
  return say`${APPLY} ${fault.caveat ? "may" : "will"} fail: ${cause}.`;
}

function journeyOf({ target, fault, outcome }: Hit): JourneyRow[] {
  const { wrote, arrives } = fault.suspect;
  const receiver = target.resource.type === "helm_release" ? "Helm receives" : "It is sent as";
  return [
    { label: "You wrote", text: wrote },
    ...(arrives ? [{ label: receiver, text: arrives }] : []),
    ...(fault.row ? [fault.row] : []),
    ...(fault.caveat ? [{ label: "Not proven", text: say`as ${fault.caveat}` }] : []),
    ...(fault.effect === "unproven"
      ? [{ label: "Not proven", text: say`with the chart. ${outcome.gap?.reason.replace(/\.$/, "") ?? ""}` }]
      : []),
  ];
}

function relatedTo({ target, fault }: Hit, own: Lines): Lines[] {
  const { resource, files } = target;
  const steps = stepsOf(fault.suspect.subject);
  const inserted = steps
    .flatMap((step) => (step.step === "yaml" ? step.document.pieces : []))
    .flatMap((piece) =>
      piece.kind === "inserted" && overlap(own, linesOf(files, piece.span)) ? stepsOf(piece.value) : [],
    );
  const spans = [
    ...[...steps, ...inserted].map(({ span }) => span),
    ...["version", "chart"]
      .flatMap((name) => resource.arguments.get(name)?.value ?? [])
      .flatMap((value) => stepsOf(value).map(({ span }) => span)),
    ...[resource.block, ...resource.calls.toReversed()].map(({ span }) => span),
    homeOf(target),
  ];
  const all = spans.filter(({ file }) => file !== "" && !isRemote(file)).map((span) => linesOf(files, span));
  return [...new Map(all.map((lines) => [JSON.stringify(lines), lines])).values()]
    .filter((lines) => JSON.stringify(lines) !== JSON.stringify(own))
    .slice(0, 16);
}
