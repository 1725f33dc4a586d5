// Small things that every module uses.

export const $ = (selector) => document.querySelector(selector);

/** Text goes in through textContent, never as HTML: cells and titles come from anyone. */
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export async function post(path, body = {}) {
  const response = await fetch(`/view/${path}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error('The test spreadsheet has stopped.');
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  throw new Error(reply?.error?.message ?? `The test spreadsheet answered ${response.status}.`);
}

let problemTimer;

export function showProblem(error) {
  Object.assign($('#problem'), { textContent: error.message, hidden: false });
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => { $('#problem').hidden = true; }, 8000);
}
