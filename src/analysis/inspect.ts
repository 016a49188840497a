import { stringify } from "yaml";
import { hclLiteral } from "../edits/hcl-text.ts";
import { placeOf } from "../edits/journey.ts";
import { redactObject, redactText } from "../kubernetes/secrecy.ts";
import type { ReasonCode } from "../report/report.ts";
import type { Subject } from "../resources/model.ts";
import { openResource } from "../resources/registry.ts";
import { Secrets } from "../resources/secrets.ts";
import type { Target } from "../resources/target.ts";
import { formatPath } from "../value/path.ts";
import { type TreeNode, walk } from "../value/tree.ts";
import { deployedBy, masked } from "./change/deployed.ts";
import { linesOf } from "./occurrence.ts";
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

export interface InspectedValue {
  readonly path: string;
  readonly type: string;
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

/** The address may leave out instance keys. */
export async function inspect(request: AnalysisRequest, address: string, tools: Tools): Promise<Inspection[]> {
  const head = new Revision(request.workspace, request, tools);
  const targets = (await head.deployments()).flatMap((deployment) => deployment.targets);
  const isNamed = ({ resource }: Target): boolean =>
    [resource.address, resource.address.replace(/\[("(\\.|[^"\\])*"|\d+)\]/g, "")].includes(address);
  return Promise.all(
    targets
      .filter(isNamed)
      .filter(scopeOf(targets, request))
      .map(async (target) => {
        const { resource, environment } = target;
        const subject = openResource(target, head.context);
        const sent = subject.read();
        const { objects, reason, code } = await deployedBy(
          { ...target, resource: { ...resource, enabled: "on" } },
          head.context,
        );
        return {
          address: resource.address,
          root: resource.rootFolder,
          environments: environment ? [environment] : [],
          values: sent && [...walk(masked(sent))].filter(isLeaf).map((leaf) => inspected(leaf, subject)),
          objects: objects
            ?.map(
              (object) =>
                `---\n${stringify(redactObject(object), { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false })}`,
            )
            .join(""),
          reason: reason ? new Secrets(resource).scrubText(reason) : null,
          reasonCode: code ?? null,
        };
      }),
  );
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
    path: redactText(formatPath(path)),
    type,
    text: redactText(value.kind === "unknown" ? value.marker : hclLiteral(value)),
    file,
    line,
  };
}
