import { LIMITS } from "../../limits.ts";
import { plainText } from "../../report/phrase.ts";
import type { Gap } from "../outcome.ts";
import type { Release } from "./arguments.ts";
import { isWhollyUnknown } from "./blame.ts";
import type { Inquiry } from "./inquiry.ts";
import { obstacleRow } from "./obstacle.ts";

export function gapOf({ trial, laboratory, holdsSecrets }: Inquiry): Gap | undefined {
  const obstacle = trial.obstacles.find(({ kind }) => kind === "render") ?? trial.obstacles.find(({ fails }) => fails);
  if (!obstacle && laboratory.isExhausted) {
    return {
      code: "limit",
      reason: `It has more suspect values than the ${LIMITS.experimentsPerRelease} experiments for one release can settle.`,
    };
  }
  if (!obstacle) {
    const { unusableSchema } = laboratory;
    return unusableSchema
      ? { code: "schema-unknown", reason: `The chart's values.schema.json was not checked: ${unusableSchema}.` }
      : undefined;
  }
  const isLimit = obstacle.kind === "render" && obstacle.failure.kind === "limit";
  if (isLimit) return { code: "limit", reason: obstacle.failure.message };
  const { label, text } = obstacleRow(obstacle, !holdsSecrets);
  const verdict = laboratory.isExhausted
    ? "The limit on experiments came before its cause was found."
    : "No value of this release explains that.";
  return {
    code: obstacle.kind === "render" ? "render-failed" : "unexplained-problem",
    reason: `${label} ${plainText(text)}. ${verdict}`,
  };
}

export function unseenGap({ input, hasUnknownEntries, isPostRendered }: Release): Gap | undefined {
  if (isPostRendered)
    return {
      code: "post-renderer",
      reason: "Its post-renderer is never run, so the objects were checked as the chart renders them.",
    };
  const hasUnknownText = input.documents.some(isWhollyUnknown);
  const isAllUnknown =
    (hasUnknownText || hasUnknownEntries) && input.entries.length === 0 && input.documents.every(isWhollyUnknown);
  return isAllUnknown
    ? {
        code: "values-unknown",
        reason: "Its values are known only at apply, so the chart was rendered with its defaults.",
      }
    : undefined;
}
