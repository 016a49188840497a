import { isBlank, type Lexeme, startsBlockEntry } from "./lexemes.ts";

/**
 * Finds where go-yaml stops reading: at the next document, and also as soon as the top node is complete. A block ends
 * at a line that is indented less than its first, and a flow collection at its closing bracket.
 */
export class DocumentEnd {
  #started = false;
  #firstColumnOfLine: number | undefined;
  #blockColumn: number | undefined;
  #flowIsClosed = false;

  isReachedAt(lexeme: Lexeme): boolean {
    const { type, column, inFlow } = lexeme;
    if (type === "newline" && !inFlow) this.#firstColumnOfLine = undefined;
    if (isBlank(lexeme) || type === "byte-order-mark" || type === "directive-line") return false;
    if (type === "doc-start" || type === "doc-end") {
      if (this.#started) return true;
      this.#started = true;
      return false;
    }
    this.#started = true;
    if (inFlow || type === "block-scalar") return false;
    const closesFlow = type === "flow-map-end" || type === "flow-seq-end";
    if (this.#blockColumn !== undefined) return !closesFlow && column < this.#blockColumn;
    if (this.#flowIsClosed && (type !== "map-value-ind" || this.#firstColumnOfLine === undefined)) return true;
    this.#firstColumnOfLine ??= column;
    this.#flowIsClosed = closesFlow;
    if (startsBlockEntry(lexeme)) this.#blockColumn = this.#firstColumnOfLine;
    return false;
  }
}
