import { release, releaseWith, testExamples, valuesFile } from "../support/examples.ts";

testExamples({
  rule: "chart-drops-quotes",
  faults: {
    "a colon in the middle of an unquoted argument, with no fix": release`
      values = [yamlencode({ logLevel = "app: debug" })] <- error
    `,
    "a quoted number in a file": valuesFile`
      extraEnv:
    -   PORT: "8080" <- error
    +   PORT: '"8080"'
    `,
    "a string that breaks the rendered YAML": release`
    - values = [yamlencode({ extraEnv = { HOSTS = "*.example.com" } })] <- error
    + values = [yamlencode({ extraEnv = { HOSTS = "\"*.example.com\"" } })]
    `,
    "an entry whose type is string already": release`
    - set = [{ name = "extraEnv.DEBUG", value = "true", type = "string" }] <- error
    + set = [{ name = "extraEnv.DEBUG", value = "\"true\"", type = "string" }]
    `,
  },
  quiet: {
    "plain words": releaseWith('values = [yamlencode({ extraEnv = { MODE = "verbose" } })]'),
    "quotes that this chart needs": releaseWith('set = [{ name = "extraEnv.DEBUG", value = "\\"true\\"" }]'),
  },
});
