import { ANY, STRING } from "../../value/type.ts";
import { type Builtin, type Builtins, defineVariadic } from "./builtin.ts";
import { CONVERSION_FUNCTIONS } from "./conversions.ts";
import { CSV_FUNCTIONS } from "./csv.ts";
import { ENCODING_FUNCTIONS, JSON_FUNCTIONS } from "./encodings.ts";
import { FILE_FUNCTIONS } from "./files.ts";
import { FORMAT_FUNCTIONS } from "./format.ts";
import { LIST_FUNCTIONS } from "./lists.ts";
import { MANIFEST_FUNCTIONS } from "./manifests.ts";
import { MAP_FUNCTIONS } from "./maps.ts";
import { NETWORK_FUNCTIONS } from "./networks.ts";
import { NUMBER_FUNCTIONS } from "./numbers.ts";
import { anything } from "./parameters.ts";
import { PATTERN_FUNCTIONS } from "./patterns.ts";
import { QUERY_FUNCTIONS } from "./queries.ts";
import { SET_FUNCTIONS } from "./sets.ts";
import { STRING_FUNCTIONS } from "./strings.ts";
import { TIME_FUNCTIONS } from "./time.ts";
import { YAML_FUNCTIONS } from "./yaml.ts";

const unknownString = defineVariadic([], anything, STRING, () => undefined);

const UNKNOWABLE_FUNCTIONS: Builtins = {
  bcrypt: unknownString,
  plantimestamp: unknownString,
  timestamp: unknownString,
  uuid: unknownString,
  // Go's compressor gives other bytes than zlib.
  base64gzip: unknownString,
  // Node refuses PKCS #1 v1.5 padding, and a reviewer has no business with a private key.
  rsadecrypt: unknownString,
  // Values do not record whether they are ephemeral.
  ephemeralasnull: defineVariadic([], anything, ANY, () => undefined),
};

/** Every function but `try`, `can` and `convert`, which take expressions and so belong to the evaluator. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [
    CONVERSION_FUNCTIONS,
    CSV_FUNCTIONS,
    ENCODING_FUNCTIONS,
    FILE_FUNCTIONS,
    FORMAT_FUNCTIONS,
    JSON_FUNCTIONS,
    LIST_FUNCTIONS,
    MANIFEST_FUNCTIONS,
    MAP_FUNCTIONS,
    NETWORK_FUNCTIONS,
    NUMBER_FUNCTIONS,
    PATTERN_FUNCTIONS,
    QUERY_FUNCTIONS,
    SET_FUNCTIONS,
    STRING_FUNCTIONS,
    TIME_FUNCTIONS,
    UNKNOWABLE_FUNCTIONS,
    YAML_FUNCTIONS,
  ].flatMap((group) => Object.entries(group)),
);
