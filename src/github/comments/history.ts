import type { GitHub } from "../context.ts";
import { type PullChange, pullParameters } from "../read/change.ts";
import { type Marker, readMarker } from "./marker.ts";

/** A review comment that we posted for an earlier push. */
export interface OwnComment {
  readonly id: number;
  readonly nodeId: string;
  readonly reviewId: number | bigint | null;
  readonly marker: Marker;
  /** The keys of the findings that it tells of. */
  readonly keys: readonly string[];
  readonly path: string;
  /** Its last line in the head, unless it is outdated. */
  readonly line: number | undefined;
  /** The body after the marker. */
  readonly text: string;
  /** Its lines have changed since, so its suggestion can no longer be committed. */
  readonly isOutdated: boolean;
}

export async function listOwnComments(octokit: GitHub, change: PullChange, login: string): Promise<OwnComment[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments";
  const comments = await octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
  return comments.flatMap(
    ({ id, node_id, pull_request_review_id: reviewId, user, body, path, line, in_reply_to_id }) => {
      const marked = user?.login === login && !in_reply_to_id && readMarker(body);
      if (!marked) return [];
      const place = { path, line: line ?? undefined, isOutdated: !line };
      return [{ id, nodeId: node_id, reviewId, keys: marked.marker.findings, ...place, ...marked }];
    },
  );
}

export async function listReviews(
  octokit: GitHub,
  change: PullChange,
): Promise<{ login?: string; marker: Marker; keys: readonly string[] }[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews";
  const reviews = await octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
  return reviews.flatMap(({ user, body }) => {
    const marker = readMarker(body)?.marker;
    return marker ? [{ login: user?.login, marker, keys: marker.findings }] : [];
  });
}

/** A thread, by its first comment. */
export interface Thread {
  readonly isResolved: boolean;
  readonly comments: {
    readonly nodes: readonly { id: string; viewerDidAuthor: boolean; author: { login: string } | null }[];
  };
}

interface ThreadsPage {
  repository: {
    pullRequest: { reviewThreads: { nodes: Thread[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } } };
  };
}

const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $cursor) {
        nodes { isResolved comments(first: 1) { nodes { id viewerDidAuthor author { login } } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

/** Only GraphQL knows what is resolved. The client's throttle counts such a call as a write, so ask only at need. */
export async function listThreads(octokit: GitHub, { repository, pull }: PullChange): Promise<Thread[]> {
  const threads: Thread[] = [];
  let cursor: string | null = null;
  do {
    const page: ThreadsPage = await octokit.graphql(THREADS, { ...repository, number: pull.number, cursor });
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    threads.push(...nodes);
    cursor = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (cursor);
  return threads;
}
