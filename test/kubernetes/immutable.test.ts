import { expect, test } from "vitest";
import { withJsonAt } from "../../scripts/kubernetes-table/mutations.ts";
import { immutableChanges } from "../../src/kubernetes/immutable.ts";
import { formatPath } from "../../src/value/path.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { readFixture } from "../support/kubernetes.ts";

// Each upgrade sets or removes one field, and `fails` is what a real `terraform apply` of a helm_release did.
const { objects, upgrades } = JSON.parse(readFixture("kubernetes/upgrades.json"));

test.each(upgrades.map((row) => ({ ...row, field: formatPath(row.path) })))(
  "$object: $field to $value",
  ({ object, path, value, fails }) => {
    const changed = immutableChanges(objects[object], withJsonAt(objects[object], path, value));
    expect(changed).toEqual(fails ? [path.slice(0, path[0] === "spec" ? 2 : 1)] : []);
  },
);

test("an unknown may be the value that was there", () => {
  const after = withJsonAt(objects.statefulSet, ["spec", "serviceName"], markerFor("a"));
  expect(immutableChanges(objects.statefulSet, after)).toEqual([]);
});

test("a hook is made anew, so it may change", () => {
  const hook = withJsonAt(objects.job, ["metadata", "annotations", "helm.sh/hook"], "pre-upgrade");
  expect(immutableChanges(hook, withJsonAt(hook, ["spec", "template", "spec", "restartPolicy"], "OnFailure"))).toEqual(
    [],
  );
});
