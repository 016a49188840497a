import { expect, test } from "vitest";
import { isRecordedAs, parseAddress } from "../../src/sources/modules/address.ts";

test.each([
  ["acme/release/helm", "registry registry.terraform.io acme/release/helm ."],
  ["Reg.test:8443/acme/release/helm//modules/a/", "registry reg.test:8443 acme/release/helm modules/a"],
  ["github.com/acme/infra", "git https://github.com/acme/infra.git  ."],
  ["github.com/acme/infra.git//a/b?ref=v1.0.0", "git https://github.com/acme/infra.git v1.0.0 a/b"],
  ["github.com/acme/infra/a/b?ref=feature/x", "git https://github.com/acme/infra.git feature/x a/b"],
  ["git::github.com/acme/infra?depth=1&ref=v1", "git https://github.com/acme/infra.git v1 ."],
  ["git@github.com:acme/infra.git//a?ref=v1", "git https://github.com/acme/infra.git v1 a"],
  ["git::git@git.test:acme/infra", "git https://git.test/acme/infra  ."],
  ["git::ssh://git@git.test:2222/acme/infra.git?sshkey=abc", "git https://git.test/acme/infra.git  ."],
  ["git::ssh://git@git.test/acme/infra.git//", "git https://git.test/acme/infra.git  ."],
  ["git@ssh.dev.azure.com:v3/org/project/repo", "git https://dev.azure.com/org/project/_git/repo  ."],
  ["git::https://user:secret@git.test/infra.git//a", "git https://git.test/infra.git  a"],
  ["https://files.test/m.zip//a", "zip https://files.test/m.zip a"],
  ["https://files.test/v1//*?archive=tar.gz&sig=a%20b~", "tarball https://files.test/v1?sig=a%20b~ *"],
])("%s is %s", (source, expected) => {
  const address = parseAddress(source);
  expect([...Object.values(address.package), address.folder].join(" ")).toBe(expected);
});

test.each([
  ["git::file:///repo", "file:// sources are not supported"],
  ["git::/repo", "is not a valid URL"],
  ["git::ext::program", "ext:// sources are not supported"],
  ["git::--upload-pack=program", "is not a valid URL"],
  ["s3::https://bucket.test/m.zip", "s3:: sources are not supported"],
  ["/modules/a", "not a registry address"],
  ["github.com/acme/infra//a/../../b", "leads out of the package"],
  ["https://files.test/page", "names no .zip or .tar.gz archive"],
])("%s is refused: %s", (source, reason) => {
  expect(() => parseAddress(source)).toThrow(reason);
});

// Terraform 1.15.5 wrote each record for that source, or took it for its own. OpenTofu wrote the last.
test.each([
  ["acme/web/helm", "registry.terraform.io/acme/web/helm"],
  ["App.Example.com:443/Acme/web/helm//lib/", "app.example.com/Acme/web/helm//lib"],
  ["github.com/acme/infra", "git::https://github.com/acme/infra.git"],
  ["github.com/acme/infra/lib?ref=v1", "git::https://github.com/acme/infra.git//lib?ref=v1"],
  [
    "git::github.com/acme/infra.git//sub/./?ref=v1&depth=1",
    "git::https://github.com/acme/infra.git//sub?ref=v1&depth=1",
  ],
  [
    "git@github.com:acme/infra.git//lib?ref=feature/x&depth=1",
    "git::ssh://git@github.com/acme/infra.git//lib?depth=1&ref=feature%2Fx",
  ],
  ["bitbucket.org/acme/infra//lib?ref=v1", "git::https://bitbucket.org/acme/infra.git//lib?ref=v1"],
  ["git::https://git.example.com/acme/infra.git//?ref=v1", "git::https://git.example.com/acme/infra.git?ref=v1"],
  ["git::git@git.example.com:/acme/infra.git", "git::ssh://git@git.example.com/acme/infra.git"],
  ["s3-eu-west-1.amazonaws.com/bucket/web.zip", "s3::https://s3-eu-west-1.amazonaws.com/bucket/web.zip"],
  ["bucket.s3-eu-west-1.amazonaws.com/web.zip//a", "s3::https://s3-eu-west-1.amazonaws.com/bucket/web.zip//a"],
  [
    "s3::bucket.s3.eu-west-1.amazonaws.com/web.zip?version=3",
    "s3::https://s3.eu-west-1.amazonaws.com/bucket/web.zip?version=3",
  ],
  ["bucket.s3.amazonaws.com/web.zip", "s3::https://s3.amazonaws.com/bucket/web.zip"],
  ["s3::https://bucket.s3.amazonaws.com/web.zip", "s3::https://bucket.s3.amazonaws.com/web.zip"],
  ["www.googleapis.com/storage/v1/bucket/web.zip", "gcs::https://www.googleapis.com/storage/v1/bucket/web.zip"],
  ["acme/web/helm", "registry.opentofu.org/acme/web/helm"],
])("%s is recorded as %s", (source, recorded) => {
  expect(isRecordedAs(source, recorded)).toBe(true);
});

test.each([
  ["acme/web/helm", "app.example.com/acme/web/helm"],
  ["registry.terraform.io/acme/web/helm", "registry.opentofu.org/acme/web/helm"],
  ["acme/web/helm//lib", "registry.terraform.io/acme/web/helm"],
  ["github.com/acme/infra?ref=v2", "git::https://github.com/acme/infra.git?ref=v1"],
  ["github.com/acme/infra", "git::https://github.com/acme/infra.git?ref=v1"],
  ["bucket.s3.amazonaws.com/web.zip", "s3::https://s3.amazonaws.com/other/web.zip"],
])("%s is not what was recorded as %s", (source, recorded) => {
  expect(isRecordedAs(source, recorded)).toBe(false);
});
