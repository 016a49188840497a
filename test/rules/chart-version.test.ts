import { helmProvider, releaseOf, releaseWith, testExamples } from "../support/examples.ts";

const versioned = (constraint, line, block) => ({
  "versions.tf": helmProvider(constraint),
  "main.tf": releaseWith(line, block),
});

testExamples({
  rule: "chart-version",
  faults: {
    "another version of a local chart": versioned("~> 3.0", 'version = "2.0.0" <- error'),
    "a range that the chart meets": versioned("~> 3.0", 'version = "~1.0" <- error'),
    "a range, with the chart out of reach": versioned(
      "~> 3.0",
      'version = "^1" <- error',
      releaseOf("oci://example.com/app"),
    ),
  },
  quiet: {
    "a leading v": versioned("~> 3.0", 'version = "v1.0.0"'),
    null: versioned("~> 3.0", "version = null"),
    "provider 2": versioned("~> 2.0", 'version = "2.0.0"'),
    "a provider that may be 2": versioned(">= 2.0", 'version = "~1.0"'),
  },
});
