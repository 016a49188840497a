import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked, type Token } from "marked";
import { describe, expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

const PAGES = [
  ...readdirSync("."),
  "bench/cases/README.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

const SOURCES = readdirSync("src", { recursive: true, encoding: "utf8" });
const SOURCE_FOLDERS = SOURCES.filter((path) => !/[./]/.test(path));

function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return tokensOf(page)
    .flatMap((token) => (token.type === "heading" ? [token.text] : []))
    .map((text) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

function leadsSomewhere(link: string, page: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

/** A page may name a source file by the end of its path, and a folder without the `src/` in front. */
function isStalePath(word: string): boolean {
  const [first = ""] = word.split("/");
  if (!/^[\w-][\w./-]*$/.test(word)) return false;
  if (/^(src|test|scripts|bench|data|demo|docs)\/./.test(word)) return !existsSync(word);
  if (word.endsWith(".ts")) return !existsSync(word) && !SOURCES.some((path) => `/${path}`.endsWith(`/${word}`));
  return word.endsWith("/") && SOURCE_FOLDERS.includes(first) && !existsSync(`src/${word}`);
}

describe.each(PAGES)("%s", (page) => {
  const tokens = tokensOf(page);
  const code = tokens.flatMap((token) => (token.type === "codespan" || token.lang === "sh" ? [token.text] : []));

  test("links only to files and headings that exist", () => {
    const links = tokens.flatMap(({ type, href, raw }) =>
      type === "html" ? (/ src="(.*?)"/.exec(raw)?.[1] ?? []) : (href ?? []),
    );
    expect(links.filter((link) => !URL.canParse(link) && !leadsSomewhere(link, page))).toEqual([]);
  });

  test("names only paths and npm scripts that the project has", () => {
    expect(code.flatMap((text) => text.split(/\s+/)).filter(isStalePath)).toEqual([]);
    const scripts = [...code.join("\n").matchAll(/npm run (?:--silent )?([\w:-]+)/g)].map(([, name]) => name);
    expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(scripts));
  });
});

test("the examples in CONTRIBUTING.md import only what the code exports", () => {
  const imports = tokensOf("CONTRIBUTING.md")
    .filter(({ lang }) => lang === "ts")
    .flatMap(({ text }) => {
      const [, file] = /^\/\/ (\S+)/.exec(text);
      return [...text.matchAll(/^import (?:type )?\{ (.+) \} from "(.+)";$/gm)].flatMap(([, names, from]) =>
        names.split(", ").map((name) => [name.replace("type ", ""), join(dirname(file), from)]),
      );
    });
  const isExported = ([name, file]) =>
    existsSync(file) && new RegExp(`^export [a-z ]+ ${name}\\b`, "m").test(readFileSync(file, "utf8"));
  expect(imports).not.toEqual([]);
  expect(imports.filter((each) => !isExported(each))).toEqual([]);
});
