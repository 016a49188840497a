import { testExamples, valuesTemplate } from "../support/examples.ts";

testExamples({
  rule: "template-interpolation",
  faults: {
    "a map": valuesTemplate('labels = { team = "core" }')`
    - podLabels: \${labels} <- error
    + podLabels: \${jsonencode(labels)}
    `,
    "a variable of the deployed program": valuesTemplate("")`
      settings:
    -   home: \${HOME} <- error
    +   home: $\${HOME}
    `,
    "a misspelt name, with no fix": valuesTemplate('level = "debug"')`
      logLevel: \${levle} <- error
    `,
  },
  quiet: {
    "an escaped interpolation": valuesTemplate("")`
      settings:
        home: $\${HOME}
    `,
    "a failure that try catches": valuesTemplate('level = ["debug"]')`
      logLevel: \${try("\${level}!", "info")}
    `,
  },
});
