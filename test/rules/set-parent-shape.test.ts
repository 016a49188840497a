import { release, releaseWith, strictRelease, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-parent-shape",
  faults: {
    "an index below null": release`
    - values = [yamlencode({ args = null })] <- error
    + values = [yamlencode({ args = [] })]
      set    = [{ name = "args[0]", value = "--fast" }]
    `,
    "a key below a string, with no fix": release`
      values = [yamlencode({ config = { cache = "on" } })]
      set    = [{ name = "config.cache.size", value = "5" }] <- error
    `,
  },
  quiet: {
    "a key below an empty map": release`
      values = ["podLabels: {}"]
      set    = [{ name = "podLabels.team", value = "core" }]
    `,
    "a key below a null of the chart's defaults": {
      "strict/values.yaml": "limits:\n",
      "main.tf": releaseWith('set = [{ name = "limits.requests", value = "5" }]', strictRelease),
    },
  },
});
