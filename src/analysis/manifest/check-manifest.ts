import { Schemas } from "../../kubernetes/schemas.ts";
import { plainText } from "../../report/phrase.ts";
import { hypothesesForMismatch } from "../../rules/registry.ts";
import type { Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import type { Context, Target } from "../context.ts";
import { sceneOf } from "../context.ts";
import { patched } from "../draft.ts";
import { evaluationFaults, mendInput, yamlReader } from "../input-faults.ts";
import type { Fault, Gap, Outcome } from "../outcome.ts";

import { problemRow } from "../release/obstacle.ts";
import { judgeFor } from "./judge.ts";
import { ManifestInquiry } from "./manifest-faults.ts";
import { headOf, manifestOf } from "./read-manifest.ts";

const UNKNOWN: Gap = { code: "manifest-unknown", reason: "The manifest, or its kind, is known only at apply." };

export async function checkManifestResource(target: Target, context: Context): Promise<Outcome> {
  const { resource } = target;
  const evaluation = evaluationFaults(["manifest", "yaml_body"], sceneOf(target, undefined));
  const body = readBody(target);
  const early = [...evaluation.faults, ...body.faults];
  const failed = evaluation.gap;
  const { manifest } = body;
  const { apiVersion, kind, name } = manifest ? headOf(manifest) : { name: "" };
  if (!manifest || !apiVersion || !kind)
    return { identity: resource.address, faults: early, gap: failed ?? UNKNOWN, method: "reading the YAML" };

  const builtIn = Schemas.builtIn(context.config.kubernetes.version);
  const definition = builtIn.knows(apiVersion, kind)
    ? undefined
    : await context.crds.find(apiVersion, kind, resource.rootFolder);
  const schemas = definition ? builtIn.withCrds([definition]) : builtIn;
  const inquiry = new ManifestInquiry(sceneOf(target, manifest), judgeFor(target, schemas));
  inquiry.run();

  const unexplained = inquiry.state.problems.find(({ outcome }) => outcome === "fails");
  const row = unexplained && problemRow(unexplained, kind, name);
  const gaps: (Gap | undefined | false)[] = [
    failed,
    !schemas.knows(apiVersion, kind) && {
      code: "schema-unknown",
      reason: `No CRD was found for ${kind} of ${apiVersion}, so only its metadata was checked.`,
    },
    row && {
      code: "unexplained-problem",
      reason: `${row.label} ${plainText(row.text)}. No value that is known here explains that.`,
    },
    body.hasUnknownLines && { code: "manifest-unknown", reason: "Some lines of the manifest are known only at apply." },
  ];
  const faults = body.hasUnknownLines ? inquiry.faults.filter(({ suspect }) => suspect.fixes) : inquiry.faults;
  return {
    identity: `${kind} ${name}`,
    faults: [...early, ...faults],
    gap: gaps.find((gap) => gap !== undefined && gap !== false),
    method: `validating the ${kind}`,
    mended: failed ? undefined : () => inquiry.state.manifest,
  };
}

function readBody(target: Target): { manifest?: Value; faults: readonly Fault[]; hasUnknownLines?: boolean } {
  const text = target.resource.arguments.get("yaml_body")?.value;
  if (text?.kind !== "string") return decodedManifest(target);
  const { draft, faults } = mendInput(
    { input: { documents: [text], entries: [] }, patches: [] },
    yamlReader("manifest"),
    sceneOf(target, undefined),
  );
  const [mended] = draft.input.documents;
  const read = mended?.kind === "string" ? readYaml(mended, "manifest") : undefined;
  return read?.ok ? { manifest: read.value, faults, hasUnknownLines: read.hasUnknownLines } : { faults };
}

/** A manifest that was given as its YAML text is refused, and what the text holds is checked all the same. */
function decodedManifest(target: Target): { manifest?: Value; faults: readonly Fault[] } {
  const manifest = manifestOf(target.resource);
  if (manifest?.kind !== "string") return { manifest, faults: [] };
  const [suspect] = hypothesesForMismatch(
    { path: [], value: manifest },
    { code: "wrong-type", shapes: ["map"] },
    sceneOf(target, manifest),
  );
  return { manifest: patched(manifest, suspect?.patches ?? []), faults: suspect ? [{ suspect, effect: "fails" }] : [] };
}
