export interface HelmRelease {
  readonly version: string;
  /** Where the archives lie. */
  readonly url: string;
  /** The SHA-256 of each archive, by Helm's name for the platform. */
  readonly checksums: Readonly<Record<string, string>>;
}

/** The checksums are those in Helm's release notes. */
export const HELM_RELEASE: HelmRelease = {
  version: "3.19.0",
  url: "https://get.helm.sh",
  checksums: {
    "darwin-amd64": "09a108c0abda42e45af172be65c49125354bf7cd178dbe10435e94540e49c7b9",
    "darwin-arm64": "31513e1193da4eb4ae042eb5f98ef9aca7890cfa136f4707c8d4f70e2115bef6",
    "linux-amd64": "a7f81ce08007091b86d8bd696eb4d86b8d0f2e1b9f6c714be62f82f96a594496",
    "linux-arm64": "440cf7add0aee27ebc93fada965523c1dc2e0ab340d4348da2215737fc0d76ad",
  },
};

export const PLATFORM = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
