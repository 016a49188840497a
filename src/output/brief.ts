import { groupBy } from "../collections.ts";
import { code, type Phrase, plainText, say } from "../report/phrase.ts";
import { type ChartVersion, type ImageChange, partsOfImage, type ResourceChange, type Risk } from "../report/report.ts";
import { printable } from "./printable.ts";

/** With its heading, a brief fits a screen of 24 lines by 120 columns. */
const SCREEN = { lines: 22, columns: 120 };
export const LABEL_COLUMNS = 14;

const DIGEST_DIGITS = 7;
/** No name is narrowed to less. */
const LEAST = { name: 20, beforeList: 36 };

const RISKS: Record<Risk["risk"], string> = {
  "data-loss": "Data loss",
  privileges: "Privileges",
  rbac: "Wider RBAC",
  availability: "Availability",
  crds: "CRDs",
};

export interface BriefLine {
  readonly label: string;
  readonly text: Phrase;
}

/** The charts, images and risks of a change. What many resources share is one line, and what does not fit is counted. */
export function briefLines(
  changes: readonly ResourceChange[],
  nameOf: (change: ResourceChange) => string,
): BriefLine[] {
  const section = (label: string, textsOf: (change: ResourceChange) => Phrase[], isPlaced = true): BriefLine[] => {
    const told = changes.flatMap((change) => textsOf(change).map((text) => ({ text, change })));
    return [...groupBy(told, ({ text }) => JSON.stringify(text)).values()].map((group) => {
      const holders = [...new Set(group.map(({ change }) => change))];
      const [{ text, change }] = group;
      const where = holders.length > 1 ? `${holders.length} resources` : code(nameOf(change));
      const place = changes.length > 1 && (isPlaced || holders.length > 1) ? say` · ${where}` : [];
      return { label, text: fitted(text, place) };
    });
  };
  const sections = [
    section("Chart", ({ chart }) => (chart ? [chartText(chart.before, chart.after)] : [])),
    section("Image", ({ images }) => images.toSorted((a, b) => rankOf(a) - rankOf(b)).map(imageText), false),
    ...Object.entries(RISKS).map(([name, label]) =>
      section(label, ({ risks }) => risks.flatMap(({ risk, text }) => (risk === name ? [text] : []))),
    ),
    section("Not compared", ({ reason }) => (reason ? [say`its images and risks are not known`] : [])),
  ];
  const shares = sharesOf(sections.map(({ length }) => length));
  return sections.flatMap((lines, index) => {
    const [share = 0, first] = [shares[index], lines[0]];
    if (!first || lines.length <= share) return lines;
    return [...lines.slice(0, share - 1), { label: first.label, text: [`and ${lines.length - share + 1} more`] }];
  });
}

/** Each section gets a line in turn, so that short ones stay whole and long ones share the rest. */
function sharesOf(lengths: readonly number[]): number[] {
  const shares = lengths.map(() => 0);
  let room = SCREEN.lines;
  for (let round = 1; round <= SCREEN.lines; round += 1) {
    for (const [index, length] of lengths.entries()) {
      if (length < round || room === 0) continue;
      shares[index] = round;
      room -= 1;
    }
  }
  return shares;
}

function chartText(before: ChartVersion | null, after: ChartVersion | null): Phrase {
  const full = (chart: ChartVersion | null): Phrase => (chart ? say`${code(chart.name)} ${code(chart.version)}` : []);
  if (!before) return say`${full(after)} is new`;
  if (!after) return say`${full(before)} is removed`;
  const [was, is] = [before.appVersion, after.appVersion];
  const app = was && is && was !== is ? say`, app ${code(was)} → ${code(is)}` : [];
  return say`${full(before)} → ${before.name === after.name ? code(after.version) : full(after)}${app}`;
}

function rankOf({ before, after }: ImageChange): number {
  return before && after ? 0 : after ? 1 : 2;
}

function imageText({ before, after }: ImageChange): Phrase {
  const [was, is] = [partsOfImage(before ?? ""), partsOfImage(after ?? "")];
  const versionOf = ({ tag, digest }: typeof was): string => {
    const short = digest.replace(/^sha\d+:([\da-f]+)$/, (_, digits: string) => digits.slice(0, DIGEST_DIGITS));
    return [tag, short].join("@").replace(/@$/, "") || "latest";
  };
  const whole = (parts: typeof was): Phrase => say`${code(parts.repository)} ${code(versionOf(parts))}`;
  if (!before || !after) return after ? say`${whole(is)} is new` : say`${whole(was)} is removed`;
  return say`${whole(was)} → ${was.repository === is.repository ? code(versionOf(is)) : whole(is)}`;
}

/** Takes from the middle of the longest names first, and then from the end of the text. */
function fitted(text: Phrase, place: Phrase): Phrase {
  const room = SCREEN.columns - LABEL_COLUMNS;
  const [said, where] = [withText(text, printable), withText(place, printable)];
  // A list is cut at its end, however short the names before it get.
  const least = said.some((part) => typeof part !== "string" && part.code.includes(", "))
    ? LEAST.beforeList
    : LEAST.name;
  let longest = room;
  while (longest > least && widthOf(narrowed([...said, ...where], longest)) > room) longest -= 1;
  const tail = narrowed(where, longest);
  return [...cut(narrowed(said, longest), room - widthOf(tail)), ...tail];
}

function withText(phrase: Phrase, change: (text: string) => string): Phrase {
  return phrase.map((part) => (typeof part === "string" ? change(part) : code(change(part.code))));
}

function narrowed(phrase: Phrase, longest: number): Phrase {
  return phrase.map((part) => {
    if (typeof part === "string" || part.code.length <= longest || part.code.includes(", ")) return part;
    const kept = Math.floor((2 * longest) / 3);
    const end = part.code.slice(-kept).replace(/^[\uDC00-\uDFFF]/, "");
    return code(`${startOf(part.code, longest - kept - 1)}…${end}`);
  });
}

function cut(phrase: Phrase, room: number): Phrase {
  if (widthOf(phrase) <= room) return phrase;
  const whole = phrase.filter((_, index) => widthOf(phrase.slice(0, index + 1)) < room);
  const next = phrase[whole.length] ?? "";
  const left = room - widthOf(whole) - widthOf([code("…")]);
  const shortened = (text: string): string => `${startOf(text, left).replace(/(?<=,)[^,]*$/, "")}…`;
  return [...whole, ...(left > 0 ? withText([next], shortened) : ["…"])];
}

function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** Code takes two backticks where there is no colour. */
function widthOf(phrase: Phrase): number {
  return plainText(phrase).length;
}
