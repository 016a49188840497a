import { expect, test } from "vitest";
import { withJsonAt } from "../../scripts/kubernetes-table/mutations.ts";
import { immutableChanges, lostInReplacement } from "../../src/kubernetes/update/immutable.ts";
import { refusedUpdates } from "../../src/resources/stages/refused-updates.ts";
import { formatPath } from "../../src/value/path.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { readFixture } from "../support/kubernetes.ts";

// Each upgrade sets or removes one field. `fails` is what a real `terraform apply` did on Kubernetes 1.34: of a
// helm_release, of one with force_update, and for some of a kubectl_manifest and a kubernetes_manifest. The cluster had a
// default storage class, a class `growing` that allows expansion, and a class `fixed`. A claim whose name starts with
// "bound" was given a volume and that status between the two applies. `isOpen`: the two objects do not settle the answer.
const { objects, upgrades } = JSON.parse(readFixture("kubernetes/upgrades.json"));

const objectOf = (body, hooks = []) => ({
  template: "",
  text: JSON.stringify(body),
  kind: body.kind,
  name: "a",
  body,
  hooks,
});
const refusals = (before, after, by) => refusedUpdates([before], [after], { by, about: () => ({}) });

const rows = upgrades.map((row) => ({
  ...row,
  field: formatPath(row.path),
  before: objectOf(objects[row.object]),
  after: objectOf(withJsonAt(objects[row.object], row.path, row.value)),
}));

test.each(rows)("$object: $field to $value", ({ before, after, fails, isOpen }) => {
  for (const [sender, isRefused] of Object.entries(fails)) {
    const found = refusals(before, after, { forced: "replacement", manifest: "apply" }[sender] ?? "patch");
    const isLost = sender === "forced" && lostInReplacement(after.body) !== undefined;
    const verdict = found.some(({ doubt }) => !doubt) ? "fails" : found.length > 0 || isLost ? "may fail" : "passes";
    const real = isRefused ? "fails" : "passes";
    if (isLost && verdict === "may fail") continue;
    expect([sender, verdict]).toEqual([sender, isOpen && found.length > 0 ? "may fail" : real]);
  }
});

test("a forced update of a bound claim or a Job fails just where a field is lost or changed", () => {
  const settled = rows.filter(({ object, isOpen }) => /^bound|job$/i.test(object) && !isOpen);
  const predicted = ({ before, after }) =>
    lostInReplacement(after.body) !== undefined || refusals(before, after, "replacement").length > 0;
  expect(settled.map(predicted)).toEqual(settled.map(({ fails }) => fails.forced));
});

test("a claim may grow if the class that is sent with it allows that", () => {
  const grown = withJsonAt(objects.claim, ["spec", "resources", "requests", "storage"], "3Gi");
  expect(immutableChanges(objects.claim, grown, () => ({ allowVolumeExpansion: true }))).toEqual([]);
  expect(immutableChanges(objects.claim, grown, () => ({}))).toMatchObject([{ doubt: undefined }]);
});

test("an unknown may be the value that was there", () => {
  const after = withJsonAt(objects.statefulSet, ["spec", "serviceName"], markerFor("a"));
  expect(immutableChanges(objects.statefulSet, after)).toEqual([]);
});

test("a hook is made anew, so it may change", () => {
  const after = withJsonAt(objects.job, ["spec", "template", "spec", "restartPolicy"], "OnFailure");
  expect(refusals(objectOf(objects.job, ["pre-upgrade"]), objectOf(after, ["pre-upgrade"]), true)).toEqual([]);
});
