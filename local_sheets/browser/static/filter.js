// The list of a column's values, in which a person ticks those that the filter lets through.

import { $, element, focusCells, post, showProblem } from './page.js';

const MOST_LISTED = 300;
const [panel, search, list, more] = ['#filter', '#filter-search', '#filter-values', '#filter-more'].map($);

/** Returns the function that opens the list for a column. `apply(choice)` sets the filter. */
export function startFilter(grid, apply) {
  let target = null;
  let values = [];
  const labelOf = ({ text }) => text || '(Blanks)';
  const matching = () => values.filter((value) =>
    value.rows && labelOf(value).toLowerCase().includes(search.value.toLowerCase()));

  function listValues() {
    const found = matching();
    list.replaceChildren(...found.slice(0, MOST_LISTED).map((value) => {
      const box = element('input', { type: 'checkbox', checked: value.shown, ariaLabel: labelOf(value) });
      box.onchange = () => { value.shown = box.checked; };
      const label = element('label');
      label.append(
        box,
        element('span', { textContent: labelOf(value) }),
        element('small', { textContent: value.rows.toLocaleString('en') }),
      );
      return label;
    }));
    const unlisted = found.length - MOST_LISTED;
    more.textContent = unlisted > 0 ? `${unlisted.toLocaleString('en')} more. Search to find them.` : '';
  }

  function tickAll(shown) {
    for (const value of search.value ? matching() : values) value.shown = shown;
    listValues();
  }

  search.addEventListener('input', listValues);
  $('#filter-all').addEventListener('click', () => tickAll(true));
  $('#filter-none').addEventListener('click', () => tickAll(false));
  $('#filter-cancel').addEventListener('click', () => panel.hidePopover());
  panel.addEventListener('toggle', ({ newState }) => {
    const isLost = document.activeElement === document.body || panel.contains(document.activeElement);
    if (newState === 'closed' && isLost) focusCells();
  });
  panel.addEventListener('submit', (event) => {
    event.preventDefault();
    // What is ticked in the list is what will show, so a search narrows the filter too.
    const shown = (search.value ? matching() : values).filter((value) => value.shown);
    apply({ ...target, shown: shown.length === values.length ? null : shown.map(({ text }) => text) });
    panel.hidePopover();
    focusCells();
  });

  return async (column) => {
    const { id, filter } = grid.sheet;
    target = { tab: id, column };
    const reply = await post('choices', target).catch(showProblem);
    if (!reply) return;
    values = reply.choices.map(([text, rows, shown]) => ({ text, rows, shown }));
    search.value = '';
    listValues();
    panel.showPopover();
    const [x, y, , height] = grid.screenBox(grid.sheet.areaAt(filter.area[0], column));
    const { left, top } = $('#grid').getBoundingClientRect();
    panel.style.left = `${Math.max(0, Math.min(left + x, innerWidth - panel.offsetWidth))}px`;
    panel.style.top = `${Math.max(0, Math.min(top + y + height, innerHeight - panel.offsetHeight))}px`;
    search.focus();
  };
}
