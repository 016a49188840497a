const QUIET_MS = 1000;
const ERASE_LINE = "\r\x1b[K";

interface Screen {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** One line that counts up, on a terminal only, and only once the run has proved long. */
export function progressLine(screen: Screen): { update(done: number, total: number): void; clear(): void } {
  const started = Date.now();
  let isShown = false;
  return {
    update(done, total) {
      if (!screen.isTTY || process.env.TERM === "dumb" || Date.now() - started < QUIET_MS) return;
      screen.write(`${ERASE_LINE}Checked ${done} of ${total}`);
      isShown = true;
    },
    clear() {
      if (isShown) screen.write(ERASE_LINE);
    },
  };
}
