/** Sidebars and dialogs, made from the bundle's PAGES. */

/**
 * @param {string} name An HTML source's name, without the extension.
 * @param {string} title
 */
function showSidebar_(name, title) {
  requirePermissions_();
  SpreadsheetApp.getUi().showSidebar(page_(name).setTitle(title));
}

/**
 * @param {string} name
 * @param {object} [data] What a page that includes 'Data' finds in DATA, with no call back here.
 */
function page_(name, data = {}) {
  /** @type {Record<string, string>} */
  const sources = { ...PAGES, Data: `<script>const DATA = ${inertJson_(data)};</script>` };
  /** @type {(part: string) => string} */
  const withIncludes = (part) =>
    sources[part].replace(/<\?!= include_\('(\w+)'\) \?>/g, (_, other) => withIncludes(other));
  const html = withIncludes(name).replace(/<script>([^]*?)<\/script>/g, (_, code) => loader_(code));
  return HtmlService.createHtmlOutput(html);
}

/**
 * HtmlService strips comments from scripts, and takes two slashes in a template literal for one.
 * So the code travels as a string without any slash, and runs at once as a script of its own.
 * @param {string} code
 */
function loader_(code) {
  const script = `Object.assign(document.createElement("script"), {text: ${inertJson_(code)}})`;
  return `<script>document.head.append(${script});</script>`;
}

/**
 * JSON in which nothing can start a tag, a comment or a template literal.
 * @param {unknown} value
 */
function inertJson_(value) {
  return JSON.stringify(value).replace(
    /[<>\/`'\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
