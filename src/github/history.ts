import { type PullChange, pullParameters } from "./change.ts";
import type { GitHub } from "./context.ts";
import { type Marker, readMarker } from "./marker.ts";

/** A review comment that we posted for an earlier push. */
export interface OwnComment {
  readonly id: number;
  readonly nodeId: string;
  readonly marker: Marker;
  /** The body after the marker. */
  readonly text: string;
  /** Its lines have changed since, so its suggestion can no longer be committed. */
  readonly isOutdated: boolean;
}

export async function listOwnComments(octokit: GitHub, change: PullChange, login: string): Promise<OwnComment[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments";
  const comments = await octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
  return comments.flatMap(({ id, node_id, user, body, line, in_reply_to_id }) => {
    const marked = user?.login === login && !in_reply_to_id && readMarker(body);
    return marked ? [{ id, nodeId: node_id, isOutdated: !line, ...marked }] : [];
  });
}

export async function listReviews(octokit: GitHub, change: PullChange): Promise<{ login?: string; marker: Marker }[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews";
  const reviews = await octokit.paginate(route, { ...pullParameters(change), per_page: 100 });
  return reviews.flatMap(({ user, body }) => {
    const marker = readMarker(body)?.marker;
    return marker ? [{ login: user?.login, marker }] : [];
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
