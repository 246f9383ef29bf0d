// Turns the tokens of markdown-it into elements. No text is ever taken for markup.

/**
 * @typedef {object} Renderers
 * @property {(href: string) => HTMLElement} link An empty element, for a link's words.
 * @property {(text: string) => HTMLElement} block For a fenced block.
 */

/** The one piece of HTML that the lessons use, to fold an answer away. */
const FOLD = /^<details>\s*<summary>(.*)<\/summary>\s*$/;

/**
 * @param {Token} token It has no children.
 * @param {Renderers} renderers @returns {Node | string}
 */
function leafOf({ type, tag, content }, renderers) {
  if (type === "fence" || type === "code_block") return renderers.block(content);
  if (type === "code_inline") return make("code", content);
  if (type === "softbreak") return "\n";
  return type === "hardbreak" || type === "hr" ? make(tag) : content;
}

/** @param {string} text @param {Renderers} renderers @returns {HTMLElement} */
function renderMarkdown(text, renderers) {
  const reader = markdownit({ html: true });
  const open = [make("article")];
  /** @param {Node | string} node */
  const add = (node) => open[open.length - 1].append(node);
  /** @param {HTMLElement} element */
  const enter = (element) => {
    add(element);
    open.push(element);
  };
  /** @param {Token} link */
  const target = (link) => reader.normalizeLinkText(link.attrGet("href"));
  /** @param {Token} token */
  const visit = (token) => {
    const fold = token.type === "html_block" && FOLD.exec(token.content);
    const endsFold = token.type === "html_block" && token.content.trim() === "</details>" &&
      open[open.length - 1].matches("details");
    if (token.hidden) return;
    if (fold) enter(make("details", make("summary", fold[1])));
    else if (endsFold || token.nesting < 0) open.length = Math.max(open.length - 1, 1);
    else if (token.type === "link_open") enter(renderers.link(target(token)));
    else if (token.nesting > 0) enter(make(token.tag));
    else if (token.children) token.children.forEach(visit);
    else add(leafOf(token, renderers));
  };
  reader.parse(text, {}).forEach(visit);
  return open[0];
}

/**
 * What a link to this heading has after its `#`.
 * @param {Element} heading
 */
const anchorOf = (heading) =>
  (heading.textContent || "").toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replace(/ /g, "-");
