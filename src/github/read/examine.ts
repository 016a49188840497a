import type { FileChange } from "../../analysis/request.ts";
import { type Config, DEFAULT_CONFIG, withKubeVersion } from "../../config/config.ts";
import { CONFIG_FILE, decodeConfig, type ParsedConfig, unreadConfig } from "../../config/load.ts";
import { messageOf } from "../../errors.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { once } from "../../memo.ts";
import type { Conclusion } from "../../output/verdict.ts";
import type { Notice, Report } from "../../report/report.ts";
import type { Session } from "../context.ts";
import { BlobStore } from "./blobs.ts";
import { type Change, isPull, type PullChange, pullParameters } from "./change.ts";
import { Diff, type DiffEntry } from "./diff.ts";
import type { AnalysisJob, TreeFile } from "./job.ts";
import { readRepositoryConfig } from "./settings.ts";
import { changedFiles, isTerraform, listTree } from "./trees.ts";

const COMPARE_FILE_CAP = 300;

/** What came of reading and analysing a change. */
export interface Examination {
  /** `no-terraform`: the change edits no Terraform, and reaches nothing through any other file. */
  readonly status: "reviewed" | "no-terraform";
  readonly report: Report;
  readonly config: Config;
  readonly diff: Diff;
  /** Changed files beyond what GitHub lists. They were analysed, but cannot take a comment. */
  readonly unlistedFiles: number;
}

/** The review could not end, and trying again would not help. */
export class NotChecked extends Error {
  override readonly name = "NotChecked";
  readonly conclusion: Conclusion;

  constructor(reason: string, conclusion: Conclusion, options: ErrorOptions) {
    super(reason, options);
    this.conclusion = conclusion;
  }
}

/** A change that was not checked at all ends as one that was not checked in full. */
export function conclusionUnchecked({ failOn, advisory }: Pick<Config, "failOn" | "advisory">): Conclusion {
  return failOn.includes("unchecked") && !advisory ? "failure" : "neutral";
}

class AnalysisCrash extends Error {
  override readonly name = "AnalysisCrash";
}

/** Throws NotChecked where trying again would not help. Any other error is GitHub's, and may pass. */
export async function examine(change: Change, session: Session): Promise<Examination> {
  const settings = once(() => readRepositoryConfig(session, change.repository));
  try {
    return await readAndAnalyse(change, session, settings);
  } catch (cause) {
    if (!(cause instanceof AnalysisCrash || cause instanceof LimitError)) throw cause;
    throw new NotChecked(cause.message, conclusionUnchecked((await settings()).config), { cause });
  }
}

/** Only the analysis knows which files Terraform reads. So wherever there is Terraform, it is asked. */
async function readAndAnalyse(
  change: Change,
  session: Session,
  settings: () => Promise<ParsedConfig>,
): Promise<Examination> {
  const { repository, headSha, isPrivate } = change;
  const [{ mergeBase, compared }, head] = await Promise.all([
    compare(change, session),
    listTree(session.octokit, repository, headSha),
  ]);
  const blobs = new BlobStore(session, repository);
  blobs.addCommit(headSha, head.files);
  const listBase = once(() => listTree(session.octokit, repository, mergeBase));
  const listed =
    compared.length < COMPARE_FILE_CAP ? compared.flatMap(pathsOf) : changedFiles((await listBase()).files, head.files);
  const proposal = listed.includes(CONFIG_FILE) ? await settingsIn(head.files, blobs) : undefined;
  const proposed = mistakesIn(proposal);
  const editsTerraform = listed.some(isTerraform);
  if (!editsTerraform && !head.files.some(({ path }) => isTerraform(path))) return unread(proposed);

  // The whole diff takes a call for each hundred files. A change that is likely to be unread can wait for it.
  const listDiff = once(async () => (isPull(change) ? listFiles(change, session) : compared));
  const [base, known, { config, notices }] = await Promise.all([
    listBase(),
    editsTerraform ? listDiff() : compared,
    settings(),
  ]);
  blobs.addCommit(mergeBase, base.files);
  const changed = changedFiles(base.files, head.files);
  const changes = describeChanges(changed, known);
  const submodules = changedFiles(base.submodules, head.submodules);
  const job = { ...repository, isPrivate, head: head.files, base: base.files, changes, submodules, config };
  const asSettled = await analyse(job, blobs, session);
  // A proposed version could hide a finding, so it counts only where the review has nothing else to say.
  const upgrade = saysNothing(asSettled) ? await withProposedVersion(job, proposal, blobs) : undefined;
  const report = upgrade ? await analyse(upgrade, blobs, session) : asSettled;
  if (saysNothing(report) && !editsTerraform && !upgrade) return unread(proposed);

  const entries = await listDiff();
  const shown = new Set(entries.flatMap(pathsOf));
  return {
    status: "reviewed",
    report: withNotices(report, [...notices, ...proposed]),
    config,
    diff: new Diff(entries),
    unlistedFiles: isPull(change) ? changed.filter((path) => !shown.has(path)).length : 0,
  };
}

function saysNothing({ findings, resources, notices, changes = [] }: Report): boolean {
  return [findings, resources, notices, changes].every((items) => items.length === 0);
}

function unread(notices: readonly Notice[]): Examination {
  const report = withNotices(NOTHING_FOUND, notices);
  return { status: "no-terraform", report, config: DEFAULT_CONFIG, diff: new Diff([]), unlistedFiles: 0 };
}

const NOTHING_FOUND: Report = {
  findings: [],
  resources: [],
  notices: [],
  oldFindings: 0,
  oldErrors: 0,
  ignoredFindings: 0,
  counts: { renders: 0, cacheHits: 0 },
};

async function compare({ repository, baseSha, headSha }: Change, { octokit }: Session) {
  const route = "GET /repos/{owner}/{repo}/compare/{basehead}";
  // The page size counts commits, which are not needed. The files come with the first page.
  const { data } = await octokit.request(route, { ...repository, basehead: `${baseSha}...${headSha}`, per_page: 1 });
  return { mergeBase: data.merge_base_commit.sha, compared: data.files ?? [] };
}

function listFiles(change: PullChange, { octokit }: Session): Promise<DiffEntry[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/files";
  return octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
}

function pathsOf({ filename, previous_filename }: DiffEntry): string[] {
  return previous_filename ? [filename, previous_filename] : [filename];
}

/** The trees say what changed. GitHub's list adds which files were renamed, and which lines the diff shows. */
function describeChanges(paths: readonly string[], entries: readonly DiffEntry[]): FileChange[] {
  const diff = new Diff(entries);
  const previousPaths = new Map(entries.map((entry) => [entry.filename, entry.previous_filename]));
  const renamedAway = new Set(previousPaths.values());
  return paths
    .filter((path) => previousPaths.has(path) || !renamedAway.has(path))
    .map((path) => {
      const previousPath = previousPaths.get(path);
      const hunks = diff.hunks(path).map(({ line, endLine }) => ({ line, endLine }));
      return { path, hunks, ...(previousPath && { previousPath }) };
    });
}

async function settingsIn(files: readonly TreeFile[], blobs: BlobStore): Promise<ParsedConfig | undefined> {
  const file = files.find(({ path }) => path === CONFIG_FILE);
  if (!file || file.isLink) return undefined;
  if (file.size > LIMITS.configBytes) {
    const tooLarge = new LimitError(`The file is larger than the limit of ${LIMITS.configBytes / 1024} KiB`);
    return unreadConfig(tooLarge, CONFIG_FILE);
  }
  return decodeConfig((await blobs.load([file.sha])).get(file.sha) ?? new Uint8Array(), CONFIG_FILE);
}

/** New settings count only once they are merged, but a mistake in them is best known before. */
function mistakesIn(proposal: ParsedConfig | undefined): Notice[] {
  return proposal?.notices.map((notice) => ({ ...notice, message: `Once this is merged: ${notice.message}` })) ?? [];
}

/** The same job with the version of Kubernetes that the change writes into the settings, if it writes another. */
async function withProposedVersion(
  job: AnalysisJob,
  proposal: ParsedConfig | undefined,
  blobs: BlobStore,
): Promise<AnalysisJob | undefined> {
  if (!proposal || proposal.notices.length > 0) return undefined;
  const { version } = proposal.config.kubernetes;
  const former = ((await settingsIn(job.base, blobs)) ?? job).config.kubernetes.version;
  if (version === former) return undefined;
  return { ...job, config: withKubeVersion(job.config, version), baseConfig: withKubeVersion(job.config, former) };
}

function withNotices(report: Report, notices: readonly Notice[]): Report {
  return { ...report, notices: [...notices, ...report.notices] };
}

/** The analysis takes a file that GitHub failed to serve for an unreadable one. Such a report must not be posted. */
async function analyse(job: AnalysisJob, blobs: BlobStore, session: Session): Promise<Report> {
  const failures: unknown[] = [];
  const loadBlobs = async (shas: readonly string[]) => {
    try {
      if (failures.length > 0) throw failures[0];
      return await blobs.load(shas);
    } catch (error) {
      failures.push(error);
      throw error;
    }
  };
  session.signal?.throwIfAborted();
  const [result] = await Promise.allSettled([session.analyse(job, loadBlobs)]);
  session.signal?.throwIfAborted();
  if (failures.length > 0) throw failures[0];
  if (result.status === "fulfilled") return result.value;
  const cause: unknown = result.reason;
  throw new AnalysisCrash(messageOf(cause), { cause });
}
