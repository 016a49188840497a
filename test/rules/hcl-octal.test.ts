import { pod, release, releaseWith, testExamples, text, valuesFile } from "../support/examples.ts";

testExamples({
  rule: "hcl-octal",
  faults: {
    "a mode that applies with other permissions": release`
    - values = [yamlencode({ volumes = [{ name = "keys", secret = { secretName = "keys", defaultMode = 0400 } }] })] <- warning
    + values = [yamlencode({ volumes = [{ name = "keys", secret = { secretName = "keys", defaultMode = parseint("400", 8) } }] })]
    `,
    "a mode in a manifest": pod`
      spec = {
        containers = [{ name = "app", image = "app" }]
    -   volumes    = [{ name = "bin", configMap = { name = "bin", defaultMode = 0755 } }] <- error
    +   volumes    = [{ name = "bin", configMap = { name = "bin", defaultMode = parseint("755", 8) } }]
      }
    `,
    "a mode that goes through yamldecode": {
      "main.tf": releaseWith('values = [yamlencode(yamldecode(file("values.yaml")))]'),
      "values.yaml": text`
        volumes:
          - name: keys
      -     secret: { secretName: keys, defaultMode: 0644 } <- error
      +     secret: { secretName: keys, defaultMode: 420 }
      `,
    },
  },
  quiet: {
    "a mode in Helm's YAML": valuesFile`
      volumes:
        - name: keys
          secret: { secretName: keys, defaultMode: 0644 }
    `,
    "a leading zero on another number": releaseWith("values = [yamlencode({ service = { port = 0443 } })]"),
  },
});
