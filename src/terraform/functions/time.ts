import { Decimal } from "decimal.js";
import { NUMBER, STRING } from "../../value/type.ts";
import { type Builtins, type Call, define, type Parameter } from "./builtin.ts";
import { knownText } from "./parameters.ts";

interface Timestamp {
  /** The time on the zone's clocks, read through the UTC methods. */
  readonly clock: Date;
  readonly nanoseconds: number;
  /** `Z`, or such as `+02:00`. */
  readonly zone: string;
}

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h)/gy;
const NANOSECONDS: Readonly<Record<string, number>> = { ns: 1, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };

const timestamp: Parameter<Timestamp> = {
  type: STRING,
  read(value, call) {
    const text = knownText.read(value, call);
    if (text === undefined) return undefined;
    const [, local = "", fraction = "0", zone = "Z"] = RFC_3339.exec(text) ?? [];
    const clock = new Date(`${local}Z`);
    if (!local || !clock.toJSON()?.startsWith(local)) throw call.error("needs an RFC 3339 timestamp");
    return { clock, nanoseconds: Math.round(Number(fraction) * 1e9), zone: zone.endsWith("00:00") ? "Z" : zone };
  },
};

export const TIME_FUNCTIONS: Builtins = {
  formatdate: define([knownText, timestamp], STRING, formatdate),
  timeadd: define([timestamp, knownText], STRING, (call, { clock, nanoseconds, zone }, duration) => {
    const seconds = parseDuration(call, duration).plus(nanoseconds).dividedBy(1e9).floor().toNumber();
    return new Date(clock.getTime() + seconds * 1000).toISOString().replace(".000Z", zone);
  }),
  timecmp: define([timestamp, timestamp], NUMBER, (_, a, b) =>
    Math.sign(instant(a) - instant(b) || a.nanoseconds - b.nanoseconds),
  ),
};

function instant({ clock, zone }: Timestamp): number {
  return Date.parse(clock.toISOString().replace("Z", zone));
}

/** In nanoseconds. */
function parseDuration(call: Call, text: string): Decimal {
  const unsigned = text.replace(/^[+-]/, "");
  const parts = [...unsigned.matchAll(DURATION_PART)];
  const total = parts.reduce(
    (sum, [, count = 0, unit = ""]) => sum.plus(Decimal.mul(count, NANOSECONDS[unit] ?? 1e3)),
    new Decimal(0),
  );
  const isValid = unsigned === "0" || (parts.length > 0 && parts.map(([part]) => part).join("") === unsigned);
  if (!isValid || total.greaterThan(2 ** 63)) throw call.error("needs a duration such as 1h30m");
  return text.startsWith("-") ? total.negated() : total;
}

function formatdate(call: Call, layout: string, time: Timestamp): string {
  const fields = dateFields(time);
  return layout.replace(/''|'((?:[^']|'')*)'|'|([A-Za-z])\2*/g, (token, quoted?: string) => {
    const text = token === "''" ? "'" : (quoted?.replaceAll("''", "'") ?? fields[token]);
    if (text === undefined) throw call.error("was given a format that Terraform does not know");
    return text;
  });
}

function dateFields({ clock, zone }: Timestamp): Record<string, string> {
  const named = (options: Intl.DateTimeFormatOptions): string =>
    clock.toLocaleString("en-US", { ...options, timeZone: "UTC" });
  const hour = clock.getUTCHours();
  const offset = zone === "Z" ? "+00:00" : zone;
  const numbers = {
    M: clock.getUTCMonth() + 1,
    D: clock.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: clock.getUTCMinutes(),
    s: clock.getUTCSeconds(),
  };
  const digits = Object.entries(numbers).flatMap(([letter, count]) => [
    [letter, String(count)],
    [letter + letter, String(count).padStart(2, "0")],
  ]);
  return {
    ...Object.fromEntries(digits),
    YYYY: clock.toISOString().slice(0, 4),
    YY: clock.toISOString().slice(2, 4),
    MMMM: named({ month: "long" }),
    MMM: named({ month: "short" }),
    EEEE: named({ weekday: "long" }),
    EEE: named({ weekday: "short" }),
    AA: hour < 12 ? "AM" : "PM",
    aa: hour < 12 ? "am" : "pm",
    ZZZZZ: offset,
    ZZZZ: offset.replace(":", ""),
    ZZZ: zone === "Z" ? "UTC" : offset.replace(":", ""),
    Z: zone,
  };
}
