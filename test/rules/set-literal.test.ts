import { release, releaseWith, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-literal",
  faults: {
    "JSON under a nested name": release`
    - set = [{ name = "config.cache", value = jsonencode({ size = 5 }), type = "literal" }] <- warning
    + values = [yamlencode({
    +   config = { cache = { size = 5 } }
    + })]
    `,
    "the type under provider 2, which lacks it": release`
      set {
        name  = "settings.zones"
    -   value = "a,b" <- error
    -   type  = "literal"
    +   value = "a\\,b"
    +   type  = "string"
      }
    `,
  },
  quiet: {
    "a name of one part": releaseWith('set = [{ name = "accountId", value = "a,b", type = "literal" }]'),
    "a dotted key that the chart has": releaseWith(
      'set = [{ name = "app.ini", value = jsonencode({ mode = "test" }), type = "literal" }]',
    ),
  },
});
