// Changes by hand. The test spreadsheet makes them, and keeps the history for undo.

import { post } from './page.js';

/** `inTurn(work)` queues a call behind all earlier ones; `sync()` fetches what has changed. */
export function editsOf(grid, inTurn, sync) {
  const selected = () => ({ tab: grid.sheet.id, area: grid.selection.area });
  let copying = null; // the text that is on its way to the clipboard

  function send(path, body, then = () => {}) {
    inTurn(async () => then(await post(path, await body)));
    sync();
  }

  const goTo = ({ tab, area }) => area && grid.goTo(tab, area);

  return {
    type: (edit) => send('type', edit),
    clear: () => send('clear', selected()),
    filter: (choice) => send('filter', choice, goTo),
    addRows: () => send('add-rows', selected(), goTo),
    undo: () => send('undo', {}, goTo),
    redo: () => send('redo', {}, goTo),

    /** Where Ctrl and an arrow lead. `from()` is asked once the earlier edits and moves are done. */
    findEdge: (from, direction, then) =>
      inTurn(async () => then((await post('edge', { tab: grid.sheet.id, cell: from(), direction })).cell)),

    copy() {
      const asked = selected();
      const text = inTurn(async () => (await post('copy', asked)).text);
      copying = text;
      // Safari lets a page write only while it handles the key, so the text follows as a promise.
      const blob = text.then((it) => (it === undefined ? Promise.reject() : new Blob([it], { type: 'text/plain' })));
      navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })])
        .then(() => { if (copying === text) copying = null; }, () => {});
    },

    paste(onClipboard) {
      const target = selected();
      const body = Promise.resolve(copying).then((text) => ({ ...target, text: text ?? onClipboard }));
      send('paste', body, goTo);
    },

    /** After a failed copy, the page's own text stands in until the person leaves the page. */
    forgetCopy() {
      copying = null;
    },
  };
}
