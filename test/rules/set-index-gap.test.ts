import { release, releaseWith, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-index-gap",
  faults: {
    "a gap in a list of objects": release`
      set = [
    -   { name = "env[1].name", value = "MODE" }, <- error
    -   { name = "env[1].value", value = "fast" },
    +   { name = "env[0].name", value = "MODE" },
    +   { name = "env[0].value", value = "fast" },
      ]
    `,
    "a gap between two items": release`
      set = [
        { name = "args[0]", value = "--fast" },
    -   { name = "args[2]", value = "--quiet" }, <- warning
    +   { name = "args[1]", value = "--quiet" },
      ]
    `,
  },
  quiet: {
    "an index that follows the items of values": release`
      values = [yamlencode({ args = ["--fast"] })]
      set    = [{ name = "args[1]", value = "--quiet" }]
    `,
    "indexes out of order": releaseWith(
      'set = [{ name = "args[1]", value = "-b" }, { name = "args[0]", value = "-a" }]',
    ),
  },
});
