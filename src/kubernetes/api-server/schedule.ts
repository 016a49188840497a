import type { Format } from "./formats.ts";

const FIELDS = [
  { name: "minutes", least: 0, most: 59 },
  { name: "hours", least: 0, most: 23 },
  { name: "days of the month", least: 1, most: 31 },
  { name: "months", least: 1, most: 12 },
  { name: "days of the week", least: 0, most: 6 },
];

const FIVE_FIELDS: Format = {
  needs: "a cron schedule of five fields, or one such as @daily",
  accepts: (schedule) => schedule.startsWith("@") || split(schedule).length === FIELDS.length,
};

const RANGES = FIELDS.map(
  ({ name, least, most }, index): Format => ({
    needs: `a cron schedule with ${name} from ${least} to ${most}`,
    accepts(schedule) {
      const terms = schedule.startsWith("@") ? [] : (split(schedule)[index]?.split(",") ?? []);
      return terms.flatMap(boundsOf).every((bound) => bound >= least && bound <= most);
    },
  }),
);

/** What a CronJob's schedule must meet, with the most basic first. */
export const SCHEDULE_FORMATS: readonly Format[] = [FIVE_FIELDS, ...RANGES];

function split(schedule: string): string[] {
  return schedule.trim().split(/\s+/);
}

/** The numbers of a term such as `5` or `1-5/2`. A step may be of any size, and names are not judged. */
function boundsOf(term: string): number[] {
  const range = /^\d+(?:-\d+)?(?=\/|$)/.exec(term)?.[0];
  return range?.split("-").map(Number) ?? [];
}
