import { CST, type Scalar } from "yaml";

/** A scalar's text without its quotes, escapes and indentation, where go-yaml's differs from the library's. */
export function textOfScalar({ type, range, source }: Scalar.Parsed, document: string): string {
  const written = document.slice(range[0], range[1]);
  // go-yaml has one escape more.
  if (type === "QUOTE_DOUBLE" && written.includes("\\'")) {
    const standard = written.replace(/\\./gs, (sequence) => (sequence === "\\'" ? "'" : sequence));
    return CST.resolveAsScalar({ type: "double-quoted-scalar", source: standard, offset: 0, indent: 0 }).value;
  }
  // It adds no line break to a block that the text ends in.
  if (
    type?.startsWith("BLOCK") &&
    range[1] === document.length &&
    /\S[ \t]*$/.test(written.slice(written.lastIndexOf("\n")))
  ) {
    return source.replace(/\n$/, "");
  }
  return source;
}
