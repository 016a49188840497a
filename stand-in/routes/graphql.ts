import { commentNodeId } from "../payloads.ts";
import { found } from "../records.ts";
import { actorOf, ok, type Request, type Routes, repositoryOf } from "./route.ts";

interface Input {
  readonly query?: string;
  readonly variables?: Readonly<Record<string, string>>;
}

const THREADS_PER_PAGE = 100;
const FORBIDDEN = { errors: [{ type: "FORBIDDEN", message: "Resource not accessible by integration" }] };
const FOLD = /(\w+): (un)?minimizeComment\(input: \{ subjectId: \$(\w+)/g;

/** No GraphQL engine: it knows the review threads of a pull request, and folding comments. */
export const GRAPHQL_ROUTES: Routes = {
  "POST /graphql": (request) => {
    const { query = "", variables = {} }: Input = request.body;
    if (query.includes("reviewThreads")) return ok({ data: threads(request, variables) });
    const folds = [...query.matchAll(FOLD)];
    // Resolving a thread would need write access to contents.
    if (folds.length === 0 || !actorOf(request).canWrite) return ok(FORBIDDEN);
    const pulls = [...request.github.repositories.values()].flatMap((repository) => repository.pulls);
    const comments = pulls.flatMap((pull) => pull.comments);
    const results = folds.map(([, alias, undo, variable = ""]) => {
      found(comments.find((comment) => commentNodeId(comment) === variables[variable])).isMinimized = !undo;
      return [alias, { clientMutationId: null }];
    });
    return ok({ data: Object.fromEntries(results) });
  },
};

function threads(request: Request, variables: Readonly<Record<string, string>>): object {
  const { comments } = found(repositoryOf(request, variables).pulls[Number(variables.number) - 1]);
  const start = Number(variables.cursor ?? 0);
  const end = start + THREADS_PER_PAGE;
  const nodes = comments.slice(start, end).map((comment) => {
    const author = { login: comment.login.replace("[bot]", "") };
    const first = { id: commentNodeId(comment), viewerDidAuthor: comment.login === actorOf(request).login, author };
    return { isResolved: comment.isResolved, comments: { nodes: [first] } };
  });
  const pageInfo = { hasNextPage: end < comments.length, endCursor: String(end) };
  return { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } };
}
