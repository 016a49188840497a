import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { evaluateRoot } from "../../src/terraform/evaluate-root.ts";
import { findRoots } from "../../src/terraform/roots.ts";
import { toJson } from "../../src/value/tree.ts";
import { replaceMarkers } from "../../src/value/unknown.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { readText } from "../../src/workspace/workspace.ts";

const offline = async () => ({ ok: false, reason: "It is out of reach." });

export const release = (body = "", name = "r") => `resource "helm_release" "${name}" {\n${body}\n}\n`;

export function rootsOf(files, options = {}) {
  return findRoots(memoryWorkspace(files), { config: DEFAULT_CONFIG, ...options });
}

/** Every environment of every root. */
export async function evaluateAll(files, { fetchModule = offline, ...options } = {}) {
  const evaluations = [];
  for (const root of await rootsOf(files, options)) {
    for (const environment of root.environments) {
      const evaluation = await evaluateRoot(memoryWorkspace(files), root, environment, { fetchModule });
      evaluations.push({ ...evaluation, root, environment });
    }
  }
  return evaluations;
}

export async function evaluateFiles(files, options) {
  return (await evaluateAll(files, options))[0];
}

/** Evaluates an expression as an argument of a release, beside the given declarations and files. */
export async function argumentOf(expression, declarations = "", files = {}) {
  const evaluation = await evaluateFiles({ "main.tf": `${declarations}\n${release(`x = ${expression}`)}`, ...files });
  const argument = evaluation.resources.find(({ address }) => address === "helm_release.r").arguments.get("x");
  const source = ({ file, start, end }) => readText(evaluation.files, file).slice(start, end);
  return { ...evaluation, ...argument, json: shown(argument.value), source };
}

/** As JSON, with `?` for each unknown. */
export function shown(value) {
  return JSON.parse(replaceMarkers(JSON.stringify(toJson(value)), () => "?"));
}

/** The argument `x` of each resource, by its address. */
export function argumentsByAddress({ resources }) {
  return Object.fromEntries(resources.map((each) => [each.address, shown(each.arguments.get("x").value)]));
}
