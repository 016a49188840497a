import type { SourceSettings } from "../sources/settings.ts";
import type { Change } from "./change.ts";

/**
 * How a review with a token gets charts and modules. The change's author chooses the addresses, and this machine may
 * stand inside a private network. Its logins serve the change, as in `check`, unless grants say which do. But anyone
 * can send a public repository a change from a fork, and read the review, so that needs a grant.
 */
export function sourcesFor({ repository, isPrivate, pull }: Change, settings: SourceSettings): SourceSettings {
  const isOpenToAnyone = !isPrivate && pull?.isFromFork;
  const grantsAll = !settings.credentials?.grants?.length && !isOpenToAnyone;
  return {
    ...settings,
    publicOnly: true,
    owner: repository.owner,
    credentials: { ...settings.credentials, grantsAll },
  };
}
