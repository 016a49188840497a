import { expect, test } from "vitest";
import { checker, fixesOf, gapsOf, placesOf, withFixes } from "./analysis.ts";

/*
 * An example is a set of files, each written as a diff. It says all that a check of it must give:
 *
 *   - value = "true" <- error       a line that the fix takes out, and that gets an error
 *   + value = "daily"               a line that the fix puts in
 *
 * The signs stand in the column of the closing backtick. A rule's name may follow the severity.
 */
const MARK = / <- (error|warning|note)(?: ([\w-]+))?/g;

/** A template tag for a file of an example. A backslash is plain text, but for the one in `\${`. */
export function text({ raw }, ...parts) {
  const lines = String.raw({ raw }, ...parts)
    .replaceAll("\\${", "${")
    .split("\n");
  return lines.slice(1, -1).map((line) => line.slice(lines.at(-1).length));
}

const unchanged = (...lines) => lines.map((line) => `  ${line}`);

const indented = (lines, by) => lines.map((line) => line && `${line.slice(0, 2)}${" ".repeat(by)}${line.slice(2)}`);

/** A template tag for the rest of a release's block. */
export function releaseOf(chart, name = "app") {
  const head = [`resource "helm_release" "${name}" {`, `  name  = "${name}"`, `  chart = "${chart}"`, ""];
  return (...source) => [...unchanged(...head), ...indented(text(...source), 2), ...unchanged("}")];
}

export const release = releaseOf("./app");
export const strictRelease = releaseOf("./strict");

/** A template tag for the rest of a manifest. */
export function manifestOf(apiVersion, kind) {
  const head = [
    'resource "kubernetes_manifest" "app" {',
    "  manifest = {",
    `    apiVersion = "${apiVersion}"`,
    `    kind       = "${kind}"`,
    '    metadata   = { name = "app", namespace = "default" }',
    "",
  ];
  return (...source) => [...unchanged(...head), ...indented(text(...source), 4), ...unchanged("  }", "}")];
}

export const pod = manifestOf("v1", "Pod");

/** A release of `./app` with a values file. */
export function valuesFile(...source) {
  return { "main.tf": releaseWith('values = [file("values.yaml")]'), "values.yaml": text(...source) };
}

/** A template tag for a values template that gets these variables, written as HCL. */
export function valuesTemplate(variables) {
  const main = releaseWith(`values = [templatefile("values.tftpl", { ${variables} })]`);
  return (...source) => ({ "main.tf": main, "values.tftpl": text(...source) });
}

/** A release with one more line, which a fix leaves as it is. */
export function releaseWith(line, block = release) {
  return block`
    ${line}
  `;
}

export function helmProvider(version) {
  return text`
    terraform {
      required_providers {
        helm = { source = "hashicorp/helm", version = "${version}" }
      }
    }
  `;
}

/** The files before and after the fix, and the findings. A lone file is main.tf, and a string is taken as it is. */
export function readExample(example, rule) {
  const diffs = Object.entries(Array.isArray(example) ? { "main.tf": example } : example);
  const without = (lines, sign) => lines.filter((line) => !line.startsWith(sign));
  const content = (lines) => lines.map((line) => `${line.slice(2).replace(MARK, "").trimEnd()}\n`).join("");
  const side = (sign) =>
    Object.fromEntries(diffs.map(([path, diff]) => [path, Array.isArray(diff) ? content(without(diff, sign)) : diff]));
  const places = diffs.flatMap(([path, diff]) =>
    without(Array.isArray(diff) ? diff : [], "+").flatMap((line, index) =>
      [...line.matchAll(MARK)].map(([, severity, own]) => `${path}:${index + 1} ${severity} ${own ?? rule}`),
    ),
  );
  return { files: side("+"), fixed: side("-"), places: places.sort() };
}

export const filesOf = (example) => readExample(example).files;

/** Proves the findings and the fixed text, and that the fixed files parse and have no finding that had a fix. */
export async function prove(check, example, { rule, ...options } = {}) {
  const { files, fixed, places } = readExample(example, rule);
  const report = await check(files, options);
  expect.soft(placesOf(report)).toEqual(places);
  expect(withFixes(files, report)).toEqual(fixed);
  expect(JSON.stringify(report.findings)).not.toMatch(/undefined|\[object /);
  if (fixesOf(report).length === 0) return report;

  for (const { before, after } of fixesOf(report).flatMap(({ edits }) => edits)) expect(after).not.toEqual(before);
  const again = await check(fixed, options);
  const unfixed = report.findings.filter(({ fix }) => !fix);
  expect(again.findings.map(({ rule }) => rule)).toEqual(unfixed.map(({ rule }) => rule));
  expect(gapsOf(report)).toEqual(expect.arrayContaining(gapsOf(again)));
  expect(again.resources).toHaveLength(report.resources.length);
  return report;
}

/** Proves that an example was checked in full, and has no finding. */
export async function proveQuiet(check, example, options) {
  const report = await check(filesOf(example), options);
  expect(report.findings.map(({ message }) => message)).toEqual([]);
  expect(gapsOf(report)).toEqual([]);
  expect(report.resources).not.toEqual([]);
}

/** A test for each example of `faults`, and for each near miss in `quiet`. */
export function testExamples({ rule, faults, quiet = {} }, check = checker()) {
  test.each(Object.entries(faults))("finds %s", async (_, example) => {
    expect((await prove(check, example, { rule })).findings).not.toEqual([]);
  });
  test.each(Object.entries(quiet))("is quiet on %s", (_, example) => proveQuiet(check, example));
}

/** A release of `./app`, whose chart has one more template. */
export function withTemplate(template, main = releaseWith("wait = true")) {
  return { ...(Array.isArray(main) ? { "main.tf": main } : main), "app/templates/extra.yaml": template };
}

/** Proves that an example has no finding, and that the reason for its partial check says why. */
export async function proveUnproven(check, example, words, options) {
  const { findings, resources } = await check(filesOf(example), options);
  expect(findings.map(({ message }) => message)).toEqual([]);
  expect(resources).not.toEqual([]);
  for (const each of resources)
    expect(each).toMatchObject({ checked: "partial", reason: expect.stringContaining(words) });
}
