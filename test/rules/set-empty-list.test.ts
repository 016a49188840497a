import { release, releaseWith, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-empty-list",
  faults: {
    "an empty list that deploys an empty argument": release`
    - set_list = [{ name = "args", value = [] }] <- warning
    + values = [yamlencode({
    +   args = []
    + })]
    `,
    "empty braces for a map": release`
    - set = [{ name = "nodeSelector", value = "{}" }] <- error
    + values = [yamlencode({
    +   nodeSelector = {}
    + })]
    `,
  },
  quiet: {
    "a list with an item": releaseWith('set_list = [{ name = "args", value = ["--fast"] }]'),
    "an empty list that reaches no object": releaseWith('set_list = [{ name = "metrics.rules", value = [] }]'),
  },
});
