const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[-+]\d\d:\d\d)?)?$/;

/** The RFC 3339 form of a text that go-yaml takes for a date. */
export function timestampOf(text: string): string | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const [, year, month, day, separator, hour, minute, second, zone] = match;
  // A zone goes with a `T`, and only with it.
  if (Boolean(separator?.trim()) !== Boolean(zone)) return undefined;
  const two = (digits = "0") => digits.padStart(2, "0");
  const local = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  return local + (zone?.replace(/^.00:00$/, "Z") ?? "Z");
}
