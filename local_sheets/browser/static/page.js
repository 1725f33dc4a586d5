// Small things that every module uses.

export const $ = (selector) => document.querySelector(selector);

/** Text goes in through textContent, never as HTML: cells and titles come from anyone. */
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** The editor lies unseen on the cursor and holds the focus for the cells. */
export const focusCells = () => $('#editor').focus({ preventScroll: true });

/** Throws the server's reason for a refusal. */
export async function call(path, options) {
  const response = await fetch(`/view/${path}`, options).catch(() => {
    throw new Error('The test spreadsheet has stopped.');
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  throw new Error(reply?.error?.message ?? `The test spreadsheet answered ${response.status}.`);
}

export async function post(path, body = {}) {
  const headers = { 'Content-Type': 'application/json' };
  return (await call(path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

let problemTimer;

export function showProblem(error) {
  Object.assign($('#problem'), { textContent: error.message, hidden: false });
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => { $('#problem').hidden = true; }, 15_000);
}
