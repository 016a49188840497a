import { readFileSync } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { groupBy } from "../../collections.ts";
import { packageFile, packageVersion } from "../../package-root.ts";
import { plainText } from "../../report/phrase.ts";
import type { Finding, Fix, LineEdit } from "../../report/report.ts";
import type { RuleName } from "../../report/rule-names.ts";
import { readText } from "../../workspace/workspace.ts";
import { printableJson } from "../printable.ts";
import { type CheckResult, showableFix, type View } from "../view.ts";
import { findingText, shortfalls } from "../words.ts";
import { lineHash } from "./line-hash.ts";

const ROOT = "SRCROOT";

/** SARIF 2.1.0. Paths are relative to the repository's root, which is where code scanning looks for them. */
export function formatSarif(result: CheckResult, view: View): string {
  const { findings } = result;
  const rules = [...new Set(findings.map(({ rule }) => rule))].map(ruleOf);
  const notifications = shortfalls(result).map(({ severity, file, line, message }) => ({
    level: severity,
    message: inertMessage(message),
    locations: [locationOf(file, { startLine: line })],
  }));
  const run: Sarif.Run = {
    tool: { driver: { name: "helmproof", version: packageVersion(), rules } },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(view.root + sep).href } },
    columnKind: "utf16CodeUnits",
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: findings.map((finding) => resultOf(finding, findings, view)),
  };
  return printableJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function resultOf(finding: Finding, findings: readonly Finding[], view: View): Sarif.Result {
  const { file, line, column, endLine, endColumn } = finding;
  const fix = showableFix(finding, findings);
  return {
    ruleId: finding.rule,
    level: finding.severity,
    message: inertMessage(findingText(finding)),
    locations: [
      {
        ...locationOf(file, { startLine: line, startColumn: column, endLine, endColumn }),
        logicalLocations: [{ fullyQualifiedName: finding.resource, kind: "resource" }],
      },
    ],
    relatedLocations: finding.related.map((lines, id) => ({
      id,
      ...locationOf(lines.file, { startLine: lines.line, endLine: lines.endLine }),
    })),
    partialFingerprints: {
      primaryLocationLineHash: lineHash(finding, findings, view.workspace),
      "helmproof/v1": finding.fingerprint,
    },
    ...(fix && {
      fixes: [{ description: inertMessage(plainText(finding.remedy)), artifactChanges: changesOf(fix, view) }],
    }),
  };
}

function changesOf({ edits }: Fix, view: View): Sarif.ArtifactChange[] {
  return [...groupBy(edits, ({ file }) => file)].map(([file, own]) => {
    const text = readText(view.workspace, file) ?? "";
    return { artifactLocation: artifactOf(file), replacements: own.map((edit) => replacementOf(edit, text)) };
  });
}

function replacementOf({ line, endLine, before, after }: LineEdit, text: string): Sarif.Replacement {
  const lines = text.split("\n");
  const takesLineEnd = after.length === 0 && endLine < lines.length;
  const end = takesLineEnd
    ? { endLine: endLine + 1, endColumn: 1 }
    : { endLine, endColumn: (before.at(-1)?.length ?? 0) + 1 };
  return {
    deletedRegion: { startLine: line, startColumn: 1, ...end },
    insertedContent: { text: after.join(lines[0]?.endsWith("\r") ? "\r\n" : "\n") },
  };
}

function locationOf(file: string, region: Sarif.Region): Sarif.Location {
  return { physicalLocation: { artifactLocation: artifactOf(file), region } };
}

function artifactOf(file: string): Sarif.ArtifactLocation {
  return { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT };
}

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. The repository's text must make neither. */
function inertMessage(text: string): Sarif.Message {
  return { text: text.replaceAll("](", "] (").replace(/\{\d+\}/g, "{$&}") };
}

/** A rule as its page describes it. Code scanning needs both descriptions, and shows the help beside each alert. */
function ruleOf(id: RuleName): Sarif.ReportingDescriptor {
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
