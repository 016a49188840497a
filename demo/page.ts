import { readFileSync } from "node:fs";
import { Marked } from "marked";
import type { CommentView, ReviewView } from "./view.ts";

const markdown = new Marked({
  renderer: {
    code({ lang, text }) {
      const kindOf = (row: string): string => ({ "+": "added", "-": "removed" })[row.charAt(0)] ?? "";
      const rows = text.split("\n").map((row) => `<div class="${kindOf(row)}">${escapeHtml(row)}</div>`);
      const header = lang === "suggestion" ? "<header>Suggested change</header>" : "";
      return `<div class="box">${header}<pre>${rows.join("")}</pre></div>`;
    },
    // The stand-in has no pages to link to.
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
  },
});

/** The review as one page that needs no other file. */
export function pageOf({ bodies, comments, check }: ReviewView): string {
  const style = readFileSync(new URL("page.css", import.meta.url), "utf8");
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>helmproof's review</title><style>${style}</style>
${bodies.map((body) => box("<b>helmproof</b> reviewed", html(body))).join("\n")}
${comments.map(commentHtml).join("\n")}
${box(`<b>Check: ${check.conclusion}</b> · ${escapeHtml(check.title ?? "")}`, html(`${check.summary}\n\n${check.text ?? ""}`))}
</html>
`;
}

function commentHtml({ path, firstLine, source, markdown: text }: CommentView): string {
  const rows = source.map(({ number, text: line }) => {
    return `<div class="${number < firstLine ? "" : "marked"}"><span>${number}</span>${escapeHtml(line)}</div>`;
  });
  return box(`<code>${escapeHtml(path)}</code>`, `<pre class="source">${rows.join("")}</pre>${html(text)}`);
}

function box(header: string, content: string): string {
  return `<section class="box"><header>${header}</header>${content}</section>`;
}

function html(text: string): string {
  return `<article>${markdown.parse(text, { async: false })}</article>`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
