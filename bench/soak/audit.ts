import { readMarker } from "../../src/github/comments/marker.ts";
import type { Story } from "./authors.ts";

/** How what is on GitHub departs from what a flawless App would have left there. */
export function audit(story: Story): string[] {
  const name = `${story.pull.repository.fullName}#${story.pull.number}`;
  return [...auditChecks(story), ...auditComments(story)].map((problem) => `${name}: ${problem}`);
}

/** A head that a push replaced before its review may have no check. */
function auditChecks({ pull, heads, faults }: Story): string[] {
  const expected = faults.size > 0 ? "failure" : "success";
  return heads.flatMap((sha) => {
    const states = pull.repository.checksOf({ sha }).map((run) => run.conclusion ?? "open");
    const isRight =
      sha === pull.head.sha
        ? states.join() === expected
        : states.length <= 1 && states.every((state) => ["success", "failure", "cancelled"].includes(state));
    return isRight ? [] : `${sha === pull.head.sha ? "the head" : "an earlier head"} has the checks [${states}]`;
  });
}

function auditComments({ pull, faults, faultsMade }: Story): string[] {
  const files = new Set([...faults, ...pull.comments.map(({ path }) => path)]);
  return [...files].flatMap((file) => {
    const comments = pull.comments.filter(({ path }) => path === file);
    const open = comments.filter(({ body }) => !readMarker(body)?.marker.fixed).length;
    const made = faultsMade.filter((path) => path === file).length;
    if (comments.length > made) return `${file} has ${comments.length} comments for ${made} faults`;
    return open === Number(faults.has(file)) ? [] : `${file} has ${open} open comments`;
  });
}
