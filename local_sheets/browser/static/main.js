// Keeps the page in step with the test spreadsheet.

import { editsOf } from './edits.js';
import { startFilter } from './filter.js';
import { Grid } from './grid.js';
import { handleInput } from './input.js';
import { $, call, element, focusCells, post, showProblem } from './page.js';
import { showScriptState, startScript } from './script.js';

const POLL_MILLISECONDS = 200;

const grid = new Grid();
let bookId;
let shownTabs = '';

// Edits, tab switches and polls go one after another, so a script sees all that came before it.
let queue = Promise.resolve();

function inTurn(work) {
  queue = queue.then(work).catch(showProblem);
  return queue;
}

function sync(switchTo) {
  return inTurn(async () => {
    const selected = grid.sheet && { tab: grid.sheet.id, selection: grid.selectionName };
    const state = await post('sync', { ...selected, switchTo });
    bookId ??= state.book;
    if (state.book !== bookId) return location.reload(); // The server was started again.
    showTabs(state);
    grid.show(state.activeTab, state.revision);
    await showScriptState(state);
  });
}

function showTabs({ title, tabs, activeTab }) {
  const key = JSON.stringify([title, tabs, activeTab]);
  if (key === shownTabs) return;
  shownTabs = key;
  document.title = $('#title').textContent = title;
  $('#tabs').replaceChildren(...tabs.map(({ id, title: textContent, colour }) => element('button', {
    role: 'tab',
    textContent,
    ariaSelected: id === activeTab,
    style: colour ? `border-color: ${colour}` : '',
    onclick() {
      focusCells();
      sync(id);
    },
  })));
  $('[aria-selected=true]').scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

async function run(name, values) {
  await sync();
  try {
    return await post('run', { name, values });
  } finally {
    await sync();
  }
}

async function poll() {
  await sync();
  setTimeout(poll, POLL_MILLISECONDS);
}

/** A plain link would fail without a word, so the file is fetched first. */
async function download(event) {
  event.preventDefault();
  const link = event.currentTarget;
  if (link.ariaBusy === 'true') return;
  link.ariaBusy = true;
  try {
    await sync();
    const href = URL.createObjectURL(await (await call('download')).blob());
    element('a', { href, download: `${document.title}.xlsx` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch ({ message }) {
    showProblem(new Error(`Not downloaded. ${message}`));
  } finally {
    link.ariaBusy = false;
  }
}

const edits = editsOf(grid, inTurn, sync);
handleInput(grid, edits, startFilter(grid, edits.filter));
$('#add-rows').addEventListener('click', () => {
  edits.addRows();
  focusCells();
});
$('#add-tab').addEventListener('click', () => {
  inTurn(() => post('add-tab'));
  sync();
  focusCells();
});
$('#download').addEventListener('click', download);
$('#zoom').addEventListener('change', ({ target }) => grid.zoomTo(Number(target.value)));
$('#zoom').addEventListener('click', ({ detail, target }) => {
  // After a choice by mouse, typing goes to the cells again. Keys stay in the list.
  if (detail) target.addEventListener('change', focusCells, { once: true });
});
startScript(run).catch(showProblem);
poll();
