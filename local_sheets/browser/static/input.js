// The mouse and the keys: selecting, typing into cells, and notes on hover.

import { parseCell } from './geometry.js';
import { $ } from './page.js';

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const [scroller, editor, nameBox, valueBar, note] =
  ['#scroller', '#editor', '#name-box', '#value-bar', '#note'].map($);

/** `type(edit)` saves what was typed. The editor lies unseen on the cursor and holds the focus. */
export function handleInput(grid, type) {
  let editing = null;
  const entered = () => grid.sheet.cellAt(...grid.cursor)?.entered ?? '';
  const focusCells = () => editor.focus({ preventScroll: true });

  function cursorCell() {
    const [row, column] = grid.selection.cursor;
    return { tab: grid.sheet.id, row, column };
  }

  function startEditing(text) {
    editing ??= { ...cursorCell(), before: entered() };
    editor.className = 'editing';
    for (const field of [editor, valueBar]) if (field.value !== text) field.value = text;
  }

  function stopEditing(save) {
    if (save && editing && editor.value !== editing.before) type({ ...editing, text: editor.value });
    editing = null;
    editor.className = editor.value = '';
    grid.redraw();
  }

  function move([down, across], { extend = false, toEdge = false } = {}) {
    const { rows, columns } = grid.sheet;
    const from = extend ? grid.far : grid.cursor;
    const [top, left, bottom, right] = grid.sheet.areaAt(...from);
    const next = (axis, index, first, end, direction) => {
      if (!direction) return index;
      if (toEdge) return axis.step(direction > 0 ? axis.count : -1, -direction);
      return axis.step(direction > 0 ? end - 1 : first, direction);
    };
    const to = [next(rows, from[0], top, bottom, down), next(columns, from[1], left, right, across)];
    grid.select(extend ? grid.cursor : to, to);
    grid.reveal(to);
  }

  function onKey(event) {
    if (event.isComposing || !grid.sheet) return;
    const { key, shiftKey } = event;
    const withControl = event.ctrlKey || event.metaKey;
    const back = shiftKey ? -1 : 1;
    if (key === 'Escape') {
      stopEditing(false);
    } else if (key === 'Tab' || (key === 'Enter' && editing)) {
      stopEditing(true);
      move(key === 'Tab' ? [0, back] : [back, 0]);
    } else if (editing || event.target === valueBar) {
      return;
    } else if (key === 'Enter' || key === 'F2') {
      startEditing(entered());
    } else if (key in ARROWS) {
      move(ARROWS[key], { extend: shiftKey, toEdge: withControl });
    } else if (key === 'Delete' || key === 'Backspace') {
      type({ ...cursorCell(), text: '' });
    } else if (key === 'PageDown' || key === 'PageUp') {
      scroller.scrollBy(0, scroller.clientHeight * (key === 'PageDown' ? 0.9 : -0.9));
    } else {
      return;
    }
    event.preventDefault();
    focusCells();
  }

  for (const field of [editor, valueBar]) {
    field.addEventListener('keydown', onKey);
    field.addEventListener('input', () => startEditing(field.value));
    field.addEventListener('blur', ({ relatedTarget }) => {
      if (relatedTarget !== editor && relatedTarget !== valueBar) stopEditing(true);
    });
  }

  nameBox.addEventListener('focus', () => nameBox.select());
  nameBox.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter') return;
    const corners = nameBox.value.split(':', 2).map(parseCell);
    if (!corners.includes(null)) {
      grid.select(...corners);
      grid.reveal(grid.cursor);
    }
    focusCells();
    grid.redraw();
  });

  /** The two corners under the pointer: one cell twice, or a whole row or column in a header. */
  function under({ offsetX, offsetY }, headers) {
    const { rows, columns } = grid.sheet;
    const [row, column] = [rows.at(offsetY), columns.at(offsetX)];
    const [top, bottom] = headers.wholeColumns ? [0, rows.count - 1] : [row, row];
    const [left, right] = headers.wholeRows ? [0, columns.count - 1] : [column, column];
    return [[top, left], [bottom, right]];
  }

  const headersAt = ({ offsetX, offsetY }) => ({
    wholeColumns: offsetY < grid.sheet.rows.header,
    wholeRows: offsetX < grid.sheet.columns.header,
  });

  let drag = null;
  scroller.addEventListener('pointerdown', (event) => {
    const onScrollBar = event.offsetX >= scroller.clientWidth || event.offsetY >= scroller.clientHeight;
    if (!grid.sheet || event.button !== 0 || onScrollBar) return;
    stopEditing(true);
    drag = headersAt(event);
    const [near, far] = under(event, drag);
    grid.select(event.shiftKey ? grid.cursor : near, far);
    scroller.setPointerCapture(event.pointerId);
  });
  scroller.addEventListener('mousedown', (event) => {
    event.preventDefault();
    focusCells();
  });
  scroller.addEventListener('lostpointercapture', () => { drag = null; });
  scroller.addEventListener('dblclick', () => startEditing(entered()));
  scroller.addEventListener('pointermove', (event) => {
    if (!grid.sheet) return;
    const headers = drag ?? headersAt(event);
    const [near, far] = under(event, headers);
    const inCells = !headers.wholeRows && !headers.wholeColumns;
    showNote(grid, inCells && !drag ? near : null);
    if (!drag) return;
    grid.select(grid.cursor, far);
    if (inCells) grid.reveal(grid.far);
  });
  for (const name of ['pointerleave', 'scroll']) {
    scroller.addEventListener(name, () => showNote(grid, null));
  }

  grid.onDraw = () => {
    const [x, y, width, height] = grid.screenBox(grid.selection.cursor);
    editor.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
    if (document.activeElement !== nameBox) nameBox.value = grid.selectionName;
    if (!editing) valueBar.value = entered();
  };
  focusCells();
}

function showNote(grid, cell) {
  const text = cell && grid.sheet.cellAt(...cell)?.note;
  note.hidden = !text;
  if (!text) return;
  note.textContent = text;
  const [x, y, width] = grid.screenBox(grid.sheet.areaAt(...cell));
  const fitsRight = x + width + note.offsetWidth < scroller.clientWidth;
  note.style.left = `${Math.max(0, fitsRight ? x + width + 2 : x - note.offsetWidth - 2)}px`;
  note.style.top = `${Math.max(0, Math.min(y, scroller.clientHeight - note.offsetHeight))}px`;
}
