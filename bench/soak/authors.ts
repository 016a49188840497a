import { pullEvent, type WebhookEvent } from "../../stand-in/events.ts";
import type { Pull } from "../../stand-in/pull.ts";
import type { Repository } from "../../stand-in/repository.ts";
import type { StandIn } from "../../stand-in/stand-in.ts";
import { faulty, PLATFORM, release } from "../../test/support/releases.ts";

const NEW_PULL_SHARE = 0.3;
const FAULTY_SHARE = 0.5;
const RELEASES = ["web", "api", "jobs"];

/** What the authors know of a pull request, to hold the App's answers against. */
export interface Story {
  readonly pull: Pull;
  /** Every head that it has had. */
  readonly heads: string[];
  /** The files that hold a fault now. */
  readonly faults: Set<string>;
  /** A file for each push that brought a fault into it. */
  readonly faultsMade: string[];
}

/** Opens pull requests and pushes to them at random, making and mending faults. */
export class Authors {
  readonly stories: Story[] = [];
  readonly #repositories: Repository[];
  #pushes = 0;

  constructor(
    github: StandIn,
    installations: number,
    private seed: number,
  ) {
    this.#repositories = Array.from({ length: installations }, (_, index) =>
      github.createRepository(`team${index + 1}/infra`, PLATFORM),
    );
  }

  random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  act(): WebhookEvent {
    const name = this.#pick(RELEASES);
    const isFaulty = this.random() < FAULTY_SHARE;
    // A value that was never seen, so that there is something to render.
    const files = isFaulty ? faulty(name) : release(name, `build-${++this.#pushes}`);
    const isNew = this.stories.length < this.#repositories.length || this.random() < NEW_PULL_SHARE;
    if (isNew) {
      const repository = this.#repositories[this.stories.length] ?? this.#pick(this.#repositories);
      this.stories.push({ pull: repository.openPull(files), heads: [], faults: new Set(), faultsMade: [] });
    }
    // Half of the pushes go to the newest pull requests, whose reviews are likely to be running.
    const story = this.#pick(this.stories.slice(isNew ? -1 : this.random() < 0.5 ? -3 : 0));
    if (!isNew) story.pull.push(files);
    story.heads.push(story.pull.head.sha);
    const file = `${name}.tf`;
    if (isFaulty && !story.faults.has(file)) story.faultsMade.push(file);
    if (isFaulty) story.faults.add(file);
    else story.faults.delete(file);
    return pullEvent(story.pull, isNew ? "opened" : "synchronize");
  }

  #pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)] as T;
  }
}
