import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { retry } from "@octokit/plugin-retry";
import { Octokit } from "@octokit/rest";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { reviewTarget } from "../../src/github/review.ts";
import { Analysts } from "../../src/server/analysis/analysts.ts";
import { APP, APP_LOGIN } from "../../stand-in/records.ts";
import { startCheckedStandIn } from "./openapi.ts";
import { aReport } from "./reports.ts";

const Client = Octokit.plugin(retry);
const log = { debug() {}, info() {}, warn() {}, error() {} };

/** Numbered lines, with others in the places that `changed` names. */
export function lines(count, changed = {}) {
  return Array.from({ length: count }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join("");
}

/** One stand-in for a test file, checked against GitHub's API description after each test. */
export function useStandIn() {
  let problems = [];
  let count = 0;
  const world = {
    github: undefined,

    /** Each has an owner of its own, so that no cache, throttle or setting is shared between tests. */
    repository: (files = {}) => world.github.createRepository(`acme-${++count}/infra`, files),

    /** The calls that a repository's installation has made from now on. */
    watch({ installation }) {
      const from = world.github.calls.length;
      return () => world.github.calls.slice(from).filter(({ installationId }) => installationId === installation.id);
    },

    /** `analyse` is a report to answer with, or a function. */
    context({ installation }, analyse = aReport(), extra = {}) {
      const auth = world.github.issueToken({ login: APP_LOGIN, canWrite: true, installation });
      const octokit = new Client({ auth, baseUrl: world.github.apiUrl, log, retry: { retryAfterBaseValue: 1 } });
      return {
        octokit,
        app: APP,
        log,
        analyse: typeof analyse === "function" ? analyse : async () => analyse,
        ...extra,
      };
    },

    target: ({ repository, number }) => ({ owner: repository.owner, repo: repository.name, number }),

    review(pull, analyse, { target, ...extra } = {}) {
      return reviewTarget({ ...world.target(pull), ...target }, world.context(pull.repository, analyse, extra));
    },
  };

  beforeAll(async () => {
    ({ github: world.github, problems } = await startCheckedStandIn());
  });
  afterEach(() => {
    world.github.faults.clear();
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(() => world.github.close());
  return world;
}

/** The server's real analysis for a test file, offline unless `sources` says otherwise. */
export function useAnalysts(sources = {}) {
  const cacheFolder = mkdtempSync(join(tmpdir(), "helmproof-cache-"));
  const analysts = new Analysts(process.env.HELM_BIN);
  afterAll(async () => {
    await analysts.close();
    rmSync(cacheFolder, { recursive: true, force: true });
  });
  const options = { sources: { cacheFolder, offline: true, publicOnly: true, ...sources } };
  return (job, loadBlobs) => analysts.analyse(job, loadBlobs, options);
}
