import { release, releaseWith, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-name-escaping",
  faults: {
    "an index written with dots": release`
    - set = [{ name = "tolerations.0.key", value = "spot" }] <- error
    + set = [{ name = "tolerations[0].key", value = "spot" }]
    `,
    "a name with only some of its dots escaped": release`
    - set = [{ name = "podLabels.app\\.kubernetes.io/part-of", value = "shop" }] <- error
    + set = [{ name = "podLabels.app\\.kubernetes\\.io/part-of", value = "shop" }]
    `,
    "a dot too many escaped": release`
    - set = [{ name = "image\\.tag", value = "2.0.0" }] <- warning
    + set = [{ name = "image.tag", value = "2.0.0" }]
    `,
    "a key in quotes": release`
    - set = [{ name = "nodeSelector.\"kubernetes.io/os\"", value = "linux" }] <- error
    + set = [{ name = "nodeSelector.kubernetes\\.io/os", value = "linux" }]
    `,
    "a dotted key of the chart's own": release`
    - set = [{ name = "app.ini.mode", value = "test" }] <- warning
    + set = [{ name = "app\\.ini.mode", value = "test" }]
    `,
    "a key that comes from a map": release`
    - set = [for key, value in { "example.com/team" = "core" } : { name = "podLabels.\${key}", value = value }] <- error
    + set = [for key, value in { "example.com/team" = "core" } : { name = "podLabels.\${replace(key, ".", "\\.")}", value = value }]
    `,
  },
  quiet: {
    "a name that is escaped rightly": releaseWith(
      'set = [{ name = "nodeSelector.kubernetes\\\\.io/os", value = "linux" }]',
    ),
    "nested keys in a free-form map": releaseWith('set = [{ name = "config.server.http.port", value = "80" }]'),
  },
});
