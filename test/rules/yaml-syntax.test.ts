import { testExamples, valuesFile, valuesTemplate } from "../support/examples.ts";

testExamples({
  rule: "yaml-syntax",
  faults: {
    "an interpolated colon and space": valuesTemplate('note = "owner: core"')`
      podAnnotations:
    -   note: \${note} <- error
    +   note: "\${note}"
    `,
    "an interpolation that starts a comment": valuesTemplate('channel = "ask in #ops"')`
      podAnnotations:
    -   help: \${channel} <- warning
    +   help: "\${channel}"
    `,
    "a quote inside quotes": valuesTemplate('note = "a \\"b\\" c"')`
      podAnnotations:
    -   note: "\${note}" <- error
    +   note: \${jsonencode(note)}
    `,
    "a wildcard in a file": valuesFile`
      allowedHosts:
    -   - *.example.com <- error
    +   - "*.example.com"
    `,
    "a backslash in double quotes": valuesFile`
      settings:
    -   match: "^\d+" <- error
    +   match: '^\d+'
    `,
    "a tab in the indentation": valuesFile`
      image:
    - 	tag: v2 <- error
    +   tag: v2
    `,
    "a line that is indented too far": valuesFile`
      image:
        tag: v2
    -     pullPolicy: Always <- error
    +   pullPolicy: Always
    `,
  },
  quiet: {
    "an interpolated URL": valuesTemplate('url = "https://example.com/a#b"')`
      podAnnotations:
        docs: \${url}
    `,
    "syntax inside a block scalar": valuesTemplate('note = "*a: b #c"')`
      podAnnotations:
        note: |
          \${note}
    `,
    "syntax inside a comment": valuesTemplate('note = "*a: b"')`
      replicaCount: 2 # \${note}
    `,
  },
});
