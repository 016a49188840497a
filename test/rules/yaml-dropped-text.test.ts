import { testExamples, valuesFile } from "../support/examples.ts";

testExamples({
  rule: "yaml-dropped-text",
  faults: {
    "a top-level key that stands twice": valuesFile`
      image:
        tag: v2
    +   pullPolicy: Always
      replicaCount: 2
    - image: <- warning
    -   pullPolicy: Always
    `,
    "a second document with a comment on its first line": valuesFile`
      replicaCount: 2
    - --- # logging <- warning
    + # logging
      logLevel: debug
    `,
    "the lines below a first line that is indented": valuesFile`
    -   replicaCount: 2 <- warning
    + replicaCount: 2
      logLevel: debug
    `,
  },
  quiet: {
    "a separator at each end": valuesFile`
      ---
      replicaCount: 2
      ---
    `,
    "a second document that changes nothing": valuesFile`
      replicaCount: 2
      ---
      logLevel: info
    `,
  },
});
