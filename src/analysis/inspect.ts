import { stringify } from "yaml";
import { hclLiteral } from "../edits/hcl-text.ts";
import { placeOf } from "../edits/journey.ts";
import type { ReasonCode } from "../report/report.ts";
import type { Subject } from "../resources/model.ts";
import { openResource } from "../resources/registry.ts";
import { maskedValuesOf } from "../resources/secrets.ts";
import type { Target } from "../resources/target.ts";
import { mapTexts, maskedObject, SENSITIVE } from "../secrets/markers.ts";
import { formatPath } from "../value/path.ts";
import { type TreeNode, walk } from "../value/tree.ts";
import type { Json } from "../value/value.ts";
import { withoutKeys } from "./change/addresses.ts";
import { deployedBy } from "./change/deployed.ts";
import { linesOf } from "./occurrence.ts";
import { addressOf, gateOf, throughGate } from "./reporting/gate.ts";
import type { AnalysisRequest } from "./request.ts";
import { Revision, type Tools } from "./revision.ts";
import { scopeOf } from "./scope.ts";

/** What one resource instance sends and deploys. Safe to print. */
export interface Inspection {
  readonly address: string;
  readonly root: string;
  readonly environments: readonly string[];
  readonly values?: readonly InspectedValue[];
  /** As YAML. */
  readonly objects?: string;
  /** Why the values or the objects are absent. */
  readonly reason: string | null;
  readonly reasonCode: ReasonCode | null;
}

interface InspectedValue {
  readonly path: string;
  readonly type: string;
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

/** The address may leave out instance keys. */
export async function inspect(request: AnalysisRequest, address: string, tools: Tools): Promise<Inspection[]> {
  const head = new Revision(request.workspace, request, tools);
  const deployments = await head.deployments();
  const targets = deployments.flatMap((deployment) => deployment.targets);
  const isNamed = ({ resource }: Target): boolean =>
    [resource.address, withoutKeys(resource.address)].includes(address);
  return Promise.all(
    targets
      .filter(isNamed)
      .filter(scopeOf(deployments, request))
      .map(async (target) => {
        const { resource, environment } = target;
        const subject = openResource(target, head.context);
        const sent = maskedValuesOf(subject);
        const { objects, reason, code } = await deployedBy(
          { ...target, resource: { ...resource, enabled: "on" } },
          head.context,
        );
        const gate = await gateOf([subject]);
        const leaves = sent && [...walk(sent)].filter(isLeaf);
        const inspection = {
          address: addressOf(target),
          root: resource.rootFolder,
          environments: environment ? [environment] : [],
          values: leaves?.map((leaf) => inspected(leaf, subject)),
          reason: reason ?? null,
          reasonCode: code ?? null,
        };
        // Hidden before they are YAML, so that they stay valid.
        const hidden = objects?.map((object) => mapTexts(maskedObject(object), (text) => gate.quote(text)));
        return { ...throughGate(inspection, gate), objects: hidden?.map(asDocument).join("") };
      }),
  );
}

function asDocument(object: Json): string {
  return `---\n${stringify(object, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false })}`;
}

function isLeaf({ path, value }: TreeNode): boolean {
  return (
    path.length > 0 && ("items" in value ? value.items.length === 0 : !("entries" in value) || value.entries.size === 0)
  );
}

function inspected({ path, value }: TreeNode, { target: { files }, traits }: Subject): InspectedValue {
  const { file, line } = linesOf(files, placeOf(value));
  const goType = value.kind === "number" && traits.isRendered ? (value.int64 ? "int64" : "float64") : undefined;
  const type = goType ?? ("items" in value ? "list" : "entries" in value ? "map" : value.kind);
  return {
    path: formatPath(path),
    type,
    text:
      value.kind === "bool" && value.sensitive
        ? SENSITIVE
        : value.kind === "unknown"
          ? value.marker
          : hclLiteral(value),
    file,
    line,
  };
}
