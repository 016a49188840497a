import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts"],
    // Tests run real helm and real servers. The limit only catches hangs; speed is the benchmark's job.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
