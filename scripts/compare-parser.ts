// Usage: npx tsx scripts/compare-parser.ts FOLDER...
// Checks that helmproof's parser and HashiCorp's agree on which .tf files below the folders are valid.
import { join } from "node:path";
import { parse } from "@cdktf/hcl2json";
import { parseFile } from "../src/hcl/parse.ts";
import { folderWorkspace } from "../src/workspace/folder.ts";
import { filesBelow, readText } from "../src/workspace/workspace.ts";

const counts = { files: 0, valid: 0, disagreements: 0 };
for (const folder of process.argv.slice(2)) {
  const workspace = folderWorkspace(folder);
  for (const file of filesBelow(workspace, ".")) {
    if (!file.endsWith(".tf")) continue;
    const text = readText(workspace, file) ?? "";
    const { error } = parseFile(file, text);
    const valid = await parse(file, text).then(
      () => true,
      () => false,
    );
    counts.files += 1;
    if (valid) counts.valid += 1;
    if (valid === !error) continue;
    counts.disagreements += 1;
    console.log(`${join(folder, file)}: ${error?.message ?? "accepted, but HashiCorp's parser refuses it"}`);
  }
}
console.log(`${counts.files} files, ${counts.valid} valid, ${counts.disagreements} disagreements`);
process.exitCode = counts.files === 0 || counts.disagreements > 0 ? 1 : 0;
