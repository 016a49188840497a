import { isSkipped } from "../../config/exclusions.ts";
import type { Notice } from "../../report/report.ts";
import { argumentsOf } from "../../resources/same-arguments.ts";
import { Gate } from "../../secrets/gate.ts";
import { isRemote } from "../../workspace/mount.ts";
import { type Span, sameSpan } from "../../workspace/span.ts";
import type { Footprint } from "../change/footprint.ts";
import { type Checked, linesOf } from "../occurrence.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { gateOfFiles, throughGate } from "./gate.ts";

/** What could not be read. Against a base, only in the root modules that the change touches. */
export async function noticesOf(
  deployments: readonly Deployment[],
  checked: readonly Checked[],
  footprint: Footprint | undefined,
  { config }: AnalysisRequest,
): Promise<Notice[]> {
  const reachedRoots = new Set(checked.map(({ target }) => target.resource.rootFolder));
  const notices = new Map<string, Notice>();
  for (const deployment of deployments.filter((each) => each.notices.length > 0)) {
    const hasUnreadModule = deployment.notices.some(({ kind }) => kind === "module");
    // This also reads the files that only such a module is given.
    if (footprint && hasUnreadModule) deployment.unreadCalls();
    const isTouched = (await footprint?.touches(deployment)) ?? true;
    if (!isTouched && !reachedRoots.has(deployment.root.folder)) continue;
    const isUnchanged = footprint && hasUnreadModule ? await unchangedCalls(deployment, footprint.old) : undefined;
    const gate = gateOfFiles(deployment);
    for (const { kind, span, message, cutsCode } of deployment.notices) {
      const minor = (kind === "limit" && !cutsCode) || undefined;
      const words = minor ? `${message}, so this value counts as unknown.` : message;
      const notice = throughGate({ kind, ...placed(span, words, deployment), minor }, gate);
      const key = JSON.stringify(notice);
      const unchanged = kind === "module" ? isUnchanged?.(span) && notices.get(key)?.unchanged !== false : undefined;
      notices.set(key, { ...notice, unchanged });
    }
  }
  return [...notices.values()].filter(({ file }) => !isSkipped(config, file));
}

/** Those of no root module. They are whole only once every check has run. */
export async function generalNoticesOf(head: Revision, footprint?: Footprint): Promise<Notice[]> {
  const notices = throughGate([...head.crdFiles.notices, ...((await footprint?.notices()) ?? [])], new Gate());
  return notices.filter(({ file }) => !isSkipped(head.context.config, file));
}

function placed(span: Span, message: string, { root, files }: Deployment): Omit<Notice, "kind"> {
  if (isRemote(span.file)) return { file: root.folder, line: 1, message: `In a fetched module: ${message}` };
  // A file past the size limit has a notice, but cannot be read for a line.
  return { file: span.file, line: span.start === 0 ? 1 : linesOf(files, span).line, message };
}

/** Whether the base gives every instance of the module call with this header the same source and arguments. */
async function unchangedCalls(deployment: Deployment, old: Revision): Promise<(header: Span) => boolean> {
  const place = { root: deployment.root.folder, environment: deployment.environment.name };
  const before = (await old.deploymentOf(place))?.unreadCalls();
  const given = new Map(before?.map(({ address, isOn, body }) => [address, isOn && argumentsOf(body)]));
  return (header) => {
    const own = deployment.unreadCalls()?.filter(({ body }) => sameSpan(body.block.header, header)) ?? [];
    return own.length > 0 && own.every(({ address, isOn, body }) => !isOn || given.get(address) === argumentsOf(body));
  };
}
