import { checkRunJson } from "../payloads.ts";
import { type Annotation, type CheckRun, found, nextId, Refusal } from "../records.ts";
import { ok, page, type Request, type Routes, repositoryOf, writerOf } from "./route.ts";

interface RunInput {
  readonly name?: string;
  readonly head_sha?: string;
  readonly external_id?: string;
  readonly status?: string;
  readonly conclusion?: string;
  readonly output?: { title?: string; summary?: string; text?: string; annotations?: Annotation[] };
}

export const CHECK_ROUTES: Routes = {
  "POST /repos/{owner}/{repo}/check-runs": (request) => {
    const repository = repositoryOf(request);
    const { name, head_sha: headSha = "" }: RunInput = request.body;
    if (!name || !repository.git.commits.has(headSha)) throw new Refusal(422, "No name, or no commit with that SHA");
    const blank = { externalId: "", status: "queued", conclusion: null, title: null, summary: null, text: null };
    const run = update({ id: nextId(), name, headSha, annotations: [], ...blank }, request);
    repository.checkRuns.push(run);
    return ok(checkRunJson(run), 201);
  },

  "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}": (request) => {
    const run = repositoryOf(request).checkRuns.find(({ id }) => id === Number(request.parameters.check_run_id));
    return ok(checkRunJson(update(found(run), request)));
  },

  "GET /repos/{owner}/{repo}/commits/{ref}/check-runs": (request) => {
    const repository = repositoryOf(request);
    const query = request.url.searchParams;
    const named = repository
      .checksOf(repository.resolve(request.parameters.ref ?? ""))
      .filter(({ name }) => name === (query.get("check_name") ?? name));
    const latest = [...new Map(named.map((run) => [run.name, run])).values()];
    const runs = query.get("filter") === "all" ? named : latest;
    return page(request, runs.reverse(), checkRunJson, (check_runs) => ({ check_runs }));
  },
};

function update(run: CheckRun, request: Request): CheckRun {
  if (!writerOf(request).installation) throw new Refusal(403, "You must authenticate via a GitHub App");
  const { external_id, status, conclusion, output }: RunInput = request.body;
  if (status === "completed" && !conclusion) throw new Refusal(422, "A completed run needs a conclusion");
  if (output) {
    const { title, summary, text, annotations = [] } = output;
    const texts = [summary, text, ...annotations.map(({ message }) => message)];
    if (!title || !summary) throw new Refusal(422, "The output needs a title and a summary");
    if (annotations.length > 50) throw new Refusal(422, "No more than 50 annotations are allowed");
    if (texts.some((one) => Buffer.byteLength(one ?? "") > 65_535)) throw new Refusal(422, "The output is too long");
    Object.assign(run, { title, summary, text: text ?? null });
    run.annotations.push(...annotations);
  }
  run.externalId = external_id ?? run.externalId;
  run.status = conclusion ? "completed" : (status ?? run.status);
  run.conclusion = conclusion ?? run.conclusion;
  return run;
}
