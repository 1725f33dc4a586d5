// The mouse and the keys: selecting, editing cells, and notes on hover.

import { parseCell } from './geometry.js';
import { $, focusCells, showProblem } from './page.js';

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const [scroller, editor, nameBox, valueBar, note] =
  ['#scroller', '#editor', '#name-box', '#value-bar', '#note'].map($);

/** `edits` is from edits.js, and `openFilter(column)` from filter.js. */
export function handleInput(grid, edits, openFilter) {
  let editing = null;
  let lastKey = '';
  const entered = () => grid.sheet.cellAt(...grid.cursor)?.entered ?? '';

  function cursorCell() {
    const [row, column] = grid.selection.cursor;
    return { tab: grid.sheet.id, row, column };
  }

  /** Typing over a cell replaces it. Otherwise its text is amended, and arrows move the caret. */
  function startEditing(text, { replaces = false } = {}) {
    editing ??= { cell: cursorCell(), replaces, before: replaces ? null : entered() };
    editor.className = 'editing';
    for (const field of [editor, valueBar]) if (field.value !== text) field.value = text;
  }

  function stopEditing(save) {
    if (save && editing && editor.value !== editing.before) {
      edits.type({ ...editing.cell, text: editor.value });
    }
    editing = null;
    editor.className = editor.value = '';
    grid.redraw();
  }

  const origin = (extend) => (extend ? grid.far : grid.cursor);

  function moveTo(cell, extend) {
    grid.select(extend ? grid.cursor : cell, cell);
    grid.reveal(cell);
  }

  function move([down, across], extend = false) {
    const { rows, columns } = grid.sheet;
    const from = origin(extend);
    const [top, left, bottom, right] = grid.sheet.areaAt(...from);
    const next = (axis, index, first, end, direction) =>
      (direction ? axis.step(direction > 0 ? end - 1 : first, direction) : index);
    moveTo([next(rows, from[0], top, bottom, down), next(columns, from[1], left, right, across)], extend);
  }

  function moveToEdge(direction, extend) {
    edits.findEdge(() => origin(extend), direction, (cell) => {
      moveTo(cell, extend);
      if (editing) editing.cell = cursorCell(); // The typing began before the answer came.
    });
  }

  /** To the first or the last cell of the row, or of the whole tab. */
  function moveToEnd(direction, ofTab, extend) {
    const end = (axis) => axis.step(direction > 0 ? axis.count : -1, -direction);
    moveTo([ofTab ? end(grid.sheet.rows) : origin(extend)[0], end(grid.sheet.columns)], extend);
  }

  function moveByPage(direction, extend) {
    const { rows } = grid.sheet;
    const [row, column] = origin(extend);
    const pixels = direction * (rows.viewport - rows.header - rows.offsets[rows.frozen]);
    scroller.scrollBy(0, pixels * grid.zoom / rows.gearing);
    moveTo([rows.find(rows.offsets[row] + rows.size(row) / 2 + pixels), column], extend);
  }

  function onKey(event) {
    if (event.isComposing || !grid.sheet) return;
    const { key, shiftKey } = event;
    const withControl = event.ctrlKey || event.metaKey;
    const back = shiftKey ? -1 : 1;
    const leavesCells = key === 'Tab' && lastKey === 'Escape' && !editing;
    if (key !== 'Shift') lastKey = editing ? '' : key;
    if (leavesCells) {
      return;
    } else if (key === 'Escape') {
      stopEditing(false);
    } else if (key === 'Tab' || (key === 'Enter' && editing)) {
      stopEditing(true);
      move(key === 'Tab' ? [0, back] : [back, 0]);
    } else if (key in ARROWS && editing?.replaces && event.target === editor && !shiftKey) {
      stopEditing(true);
      move(ARROWS[key]);
    } else if (key === 'F2' && editing) {
      editing.replaces = false;
    } else if (editing || event.target === valueBar) {
      return;
    } else if (key === 'Enter' || key === 'F2') {
      startEditing(entered());
    } else if (key === 'ArrowDown' && event.altKey) {
      if (grid.sheet.isFiltered(grid.cursor[1])) openFilter(grid.cursor[1]);
    } else if (key in ARROWS) {
      (withControl ? moveToEdge : move)(ARROWS[key], shiftKey);
    } else if (key === 'Home' || key === 'End') {
      moveToEnd(key === 'End' ? 1 : -1, withControl, shiftKey);
    } else if (key === 'Delete' || key === 'Backspace') {
      edits.clear();
    } else if (shortcut(event) === 'c') {
      edits.copy();
    } else if (key === 'PageDown' || key === 'PageUp') {
      moveByPage(key === 'PageDown' ? 1 : -1, shiftKey);
    } else {
      return;
    }
    event.preventDefault();
    focusCells();
  }

  for (const field of [editor, valueBar]) {
    field.addEventListener('keydown', onKey);
    field.addEventListener('input', () => startEditing(field.value, { replaces: field === editor }));
    // The browser's own undo would bring an earlier cell's typing into this one.
    field.addEventListener('beforeinput', (event) => {
      if (event.inputType.startsWith('history')) event.preventDefault();
    });
    field.addEventListener('blur', ({ relatedTarget }) => {
      if (relatedTarget !== editor && relatedTarget !== valueBar) stopEditing(true);
    });
  }

  editor.addEventListener('paste', (event) => {
    if (editing || !grid.sheet) return;
    event.preventDefault();
    edits.paste(event.clipboardData.getData('text/plain'));
  });
  editor.addEventListener('pointerdown', () => { if (editing) editing.replaces = false; });
  window.addEventListener('blur', edits.forgetCopy);

  document.addEventListener('keydown', (event) => {
    const letter = shortcut(event);
    if (!['z', 'y'].includes(letter) || event.target.closest('form, #name-box')) return;
    event.preventDefault();
    const isUndo = letter === 'z' && !event.shiftKey;
    if (!editing) (isUndo ? edits.undo : edits.redo)();
    else if (isUndo) stopEditing(false);
    focusCells();
  });

  nameBox.addEventListener('focus', () => nameBox.select());
  nameBox.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter') return;
    const corners = nameBox.value.split(':', 2).map(parseCell);
    const { rows, columns } = grid.sheet;
    if (corners[0] && (corners[0][0] >= rows.count || corners[0][1] >= columns.count)) {
      // Going to the last cell instead would let the next paste cover it.
      showProblem(new Error(`${nameBox.value} is outside this tab, which has ${rows.count} rows and ${columns.count} columns.`));
    } else if (!corners.includes(null)) {
      grid.select(...corners);
      grid.reveal(grid.cursor);
    }
    focusCells();
    grid.redraw();
  });

  /** The two corners under the pointer: one cell twice, or a whole row or column in a header. */
  function under({ offsetX, offsetY }, headers) {
    const { rows, columns } = grid.sheet;
    const [row, column] = [rows.at(offsetY / grid.zoom), columns.at(offsetX / grid.zoom)];
    const [top, bottom] = headers.wholeColumns ? [0, rows.count - 1] : [row, row];
    const [left, right] = headers.wholeRows ? [0, columns.count - 1] : [column, column];
    return [[top, left], [bottom, right]];
  }

  const headersAt = ({ offsetX, offsetY }) => ({
    wholeColumns: offsetY / grid.zoom < grid.sheet.rows.header,
    wholeRows: offsetX / grid.zoom < grid.sheet.columns.header,
  });

  /** The column whose filter button is under the pointer, if any. */
  function filterUnder(event) {
    const headers = headersAt(event);
    const [cell] = under(event, headers);
    const button = !headers.wholeRows && !headers.wholeColumns && grid.sheet.filterButton(...cell);
    if (!button) return null;
    const [x, , width] = grid.screenBox(grid.sheet.areaAt(...cell));
    return event.offsetX >= x + width - (button[2] + 3) * grid.zoom ? cell[1] : null;
  }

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
  scroller.addEventListener('click', (event) => {
    const column = grid.sheet && String(grid.cursor) === String(grid.far) ? filterUnder(event) : null;
    if (column !== null) openFilter(column);
  });
  scroller.addEventListener('dblclick', (event) => {
    if (grid.sheet && filterUnder(event) === null) startEditing(entered());
  });
  scroller.addEventListener('pointermove', (event) => {
    if (!grid.sheet) return;
    const headers = drag ?? headersAt(event);
    const [near, far] = under(event, headers);
    const inCells = !headers.wholeRows && !headers.wholeColumns;
    showNote(grid, inCells && !drag ? near : null);
    scroller.style.cursor = filterUnder(event) === null ? '' : 'pointer';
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
    editor.style.fontSize = `${13 * Math.max(grid.zoom, 1)}px`;
    if (document.activeElement !== nameBox) nameBox.value = grid.selectionName;
    if (!editing) valueBar.value = entered();
  };
  focusCells();
}

/** The letter that is pressed with Ctrl or Cmd, on a Latin keyboard or any other. */
function shortcut({ ctrlKey, metaKey, altKey, key, code }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  return (/^[a-z]$/i.test(key) ? key : code.replace('Key', '')).toLowerCase();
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
