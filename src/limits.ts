/** Input past a stated limit. Its message names the limit, and the rest of the review goes on. */
export class LimitError extends Error {
  override readonly name = "LimitError";
}

/** Every limit on untrusted input. docs/security.md lists them, and a test keeps the two in step. */
export const LIMITS = {
  fileBytes: 5 * 1024 * 1024,
  symlinkHops: 32,
  numberDigits: 1000,
  configBytes: 64 * 1024,
  planBytes: 256 * 1024 * 1024,

  // Parsing and evaluation
  syntaxNesting: 200,
  evaluationDepth: 400,
  stepsPerValue: 1_000_000,
  stepsPerResource: 2_500_000,
  stepsPerRoot: 5_000_000,
  valueBytes: 16 * 1024 * 1024,
  moduleDepth: 16,
  modulesPerRoot: 1000,
  instancesPerBlock: 1000,
  instancesPerRoot: 5000,
  workspacesPerRoot: 100,
  trialsPerBlock: 32,

  // Rendering
  yamlDepth: 200,
  yamlNodes: 1_000_000,
  setIndexGaps: 100_000,
  chartBytes: 100 * 1024 * 1024,
  chartFiles: 20_000,
  subcharts: 500,
  subchartDepth: 10,
  schemaSeconds: 5,
  int64Values: 10_000,
  renderArgumentBytes: 120 * 1024,
  renderSeconds: 30,
  renderMemoryBytes: 1024 * 1024 * 1024,
  renderOutputBytes: 64 * 1024 * 1024,

  // Charts and modules from other hosts
  downloadBytes: 100 * 1024 * 1024,
  sourceBytesPerReview: 512 * 1024 * 1024,
  unpackedBytes: 200 * 1024 * 1024,
  packageFiles: 50_000,
  chartDependencyDepth: 8,
  redirects: 10,
  catalogueKinds: 200,

  // Analysis
  celStepsPerResource: 1_000_000,
  findingsPerResource: 100,
  experimentsPerRelease: 24,
  experimentsPerFinding: 8,
  bisectionsPerResource: 64,
  branchesPerResource: 12,
  branchesPerReview: 200,
  rendersPerReview: 5000,
  grantsPerResource: 50_000,

  // Reading a repository from GitHub
  repositoryFiles: 500_000,
  treeRequestsPerCommit: 500,
  blobRequestsPerReview: 1000,
  blobBytesPerReview: 256 * 1024 * 1024,

  // The server
  webhookBytes: 2 * 1024 * 1024,
  analysisSeconds: 300,
  analysisHeapMegabytes: 1024,
} as const;

/** For what can be done without, where something else says that it was left out. */
export function unlessPastLimit<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}
