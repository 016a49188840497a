import { readFileSync } from "node:fs";
import type * as Sarif from "sarif";
import { packageFile } from "../../package-root.ts";
import type { RuleName } from "../../report/rule-names.ts";

/** A rule as its page describes it. Code scanning needs both descriptions, and shows the help beside each alert. */
export function ruleOf(id: RuleName): Sarif.ReportingDescriptor {
  // A link to another page would lead nowhere from an alert.
  const page = readFileSync(packageFile(`docs/rules/${id}.md`), "utf8").replace(
    /\[([^\]]+)\]\([\w./-]+\.md(#[\w-]+)?\)/g,
    "$1",
  );
  const paragraphs = page.split(/\r?\n\r?\n/).map((paragraph) => paragraph.replace(/\s+/g, " ").trim());
  const [summary = "", effect = ""] = [`# ${id}`, "## What happens"].map(
    (heading) => paragraphs[paragraphs.indexOf(heading) + 1],
  );
  return {
    id,
    name: id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary} ${effect}` },
    help: { text: `${summary} Run \`helmproof explain ${id}\` for an example and its fix.`, markdown: page },
  };
}
