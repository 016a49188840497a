import { release, releaseWith, strictRelease, testExamples, valuesFile } from "../support/examples.ts";

testExamples({
  rule: "unread-key",
  faults: {
    "values wrapped in the chart's name": valuesFile`
    - app: <- warning
    -   replicaCount: 3
    -   logLevel: debug
    + replicaCount: 3
    + logLevel: debug
    `,
    "a parent too many in HCL": release`
    - values = [yamlencode({ controller = { replicaCount = 3 } })] <- warning
    + values = [yamlencode({ replicaCount = 3 })]
    `,
    "a misspelt name in set": release`
    - set = [{ name = "image.pullPolcy", value = "Always" }] <- warning
    + set = [{ name = "image.pullPolicy", value = "Always" }]
    `,
    "a key one level too deep": valuesFile`
      image:
        tag: v2
    -   replicaCount: 3 <- warning
    + replicaCount: 3
    `,
    "a key that lost its indentation": valuesFile`
      image:
        tag: v2
    - pullPolicy: Always <- warning
    +   pullPolicy: Always
    `,
    "a subchart's name in place of its alias": strictRelease`
    - values = [yamlencode({ redis = { maxMemory = "1gb" } })] <- warning
    + values = [yamlencode({ cache = { maxMemory = "1gb" } })]
    `,
    "a key that fits two places, as a note": release`
      values = [yamlencode({ port = 8000, metrics = { enabled = true } })] <- note
    `,
    "a block that lost its indentation": valuesFile`
      service:
        port: 443
    - annotations: <- warning
    -   team: core
    +   annotations:
    +     team: core
    `,
    "a dotted path as a YAML key": valuesFile`
    - image.tag: v2 <- warning
    + image:
    +   tag: v2
    `,
  },
  quiet: {
    "a key that only a template names": releaseWith('set = [{ name = "workingDir", value = "/srv" }]'),
    "a leftover like no other key": releaseWith('set = [{ name = "legacyMode", value = "off" }]'),
    "a slip beside the right key": releaseWith("values = [yamlencode({ replicacount = 3, replicaCount = 2 })]"),
    "a slip in a feature that is off": releaseWith("values = [yamlencode({ metrics = { ports = 9100 } })]"),
    "a key of a sibling component": releaseWith('values = [yamlencode({ image = { type = "NodePort" } })]'),
  },
});
