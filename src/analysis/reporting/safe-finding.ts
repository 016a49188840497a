import { plainText } from "../../report/phrase.ts";
import { type Finding, type Lines, overlap } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import { type Placed, sourceSecretsOf } from "../../resources/secrets.ts";
import type { Gate } from "../../secrets/gate.ts";
import { merged, type Range, within } from "../../secrets/ranges.ts";
import { type Occurrence, type Occurrences, spanOf } from "../occurrence.ts";
import type { Deployment, Revision } from "../revision.ts";
import { gateOf, secretsIn, secretsOf, throughGate } from "./gate.ts";

/** A finding that may still hold secrets. */
export type RawFinding = Omit<Finding, "message" | "sensitiveSource" | "secretLines">;

/** Hides the secrets in a finding's words, and says which source lines hold one. */
export async function safeToShow(
  raw: RawFinding,
  occurrences: Occurrences,
  deployments: readonly Deployment[],
  head: Revision,
): Promise<Finding> {
  const [first] = occurrences;
  const { files } = first.target;
  const found = secretsIn(valuesBehind(first), first.target);
  const rangesIn = (file: string): Range[] => {
    const readers = readersOf(file, occurrences, deployments);
    const given = readers.flatMap(({ targets }) =>
      targets.map((target) => secretsOf(openResource(target, head.context))),
    );
    return merged([
      ...[found, ...given].flatMap(({ spans }) => spans.filter((span) => span.file === file)),
      // A root module that has lost its last resource is none of the readers.
      ...[...readers, first.target].flatMap((reader) => sourceSecretsOf(reader).toWithholdIn(file)),
    ]);
  };

  // A finding may quote its own lines.
  const own = files.lines(spanOf(first));
  for (const range of within(rangesIn(own.file), own, own.start)) found.secrets.add(files.slice({ ...own, ...range }));
  // And it may name a variable that the command line gives.
  const { variables, exported } = deployments.find((each) => each.files === files)?.environment ?? {};
  for (const name of Object.keys({ ...variables, ...exported })) found.keys.add(name);
  const gate = await gateOf([openResource(first.target, head.context)], found);

  const shownFiles = new Set([raw, ...(raw.fix?.edits ?? [])].map(({ file }) => file));
  const secretLines = [
    ...[...shownFiles].flatMap((file) => linesWith(rangesIn(file), gate, file, files.text(file))),
    ...(raw.fix?.edits.filter(({ after }) => gate.isIn(after.join("\n"))).map(placeOf) ?? []),
  ];
  const holdsSecret = (lines: Lines): boolean => secretLines.some((secret) => overlap(secret, lines));
  const finding = throughGate(raw, gate);
  const rows = finding.journey.map(({ label, text }) => `${label} ${plainText(text)}.`);
  return {
    ...finding,
    message: [plainText(finding.title), ...rows].join(" "),
    secretLines,
    sensitiveSource: [raw, ...(raw.fix?.edits ?? [])].some(holdsSecret),
  };
}

/** A key that was misspelt names a secret only once it is mended, and a chart may put any value in a Secret. */
function valuesBehind({ diagnosed, diagnosis: { hypothesis, failure } }: Occurrence): Placed[] {
  const mended = [diagnosed, ...(diagnosed.sequels ?? []).map((each) => each.diagnosed)].flatMap(
    ({ patched }) => patched?.() ?? [],
  );
  const isInSecret = failure?.isInSecret && !hypothesis.isAboutKey;
  return [[hypothesis.subject, isInSecret ? "all" : "none"], ...mended.map((tree): Placed => [tree, "none"])];
}

/** Any root module that reads a file of data may take a secret from it. For code, those with the fault will do. */
function readersOf(file: string, occurrences: Occurrences, deployments: readonly Deployment[]): Deployment[] {
  const own = new Set(occurrences.map(({ target }) => target.files));
  const isCode = /\.(tf|tofu)$/.test(file);
  return deployments.filter(({ files, reads }) => own.has(files) || (!isCode && reads.has(file)));
}

function linesWith(ranges: readonly Range[], gate: Gate, file: string, text: string): Lines[] {
  const hasCopy = gate.isIn(text);
  let start = 0;
  return text.split("\n").flatMap((line, index) => {
    const place = { start, end: start + line.length };
    start = place.end + 1;
    const isSecret = within(ranges, place).length > 0 || (hasCopy && gate.isIn(line));
    return isSecret ? [{ file, line: index + 1, endLine: index + 1 }] : [];
  });
}

function placeOf({ file, line, endLine }: Lines): Lines {
  return { file, line, endLine };
}
