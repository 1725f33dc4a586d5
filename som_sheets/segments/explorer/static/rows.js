// The list of the selection's rows. Only the lines in view are in the document.

const LINE_HEIGHT = 28; // as in rows.css
const MOST_LISTED_COLUMNS = 40;
const list = { columns: [], rows: [], sorted: null, line: 0, column: 0 }; // Line -1 is the headers.

/** As in the Rows tab. Each has a header and cells. */
function listColumns() {
  const { segments, unitSegments } = state.grouping;
  const codes = winners.map((unit) => unitSegments[unit] - 1);
  const plain = { ...COUNT_FORMAT, grouped: false };
  const inOrder = (columns) => columns.filter((it) => it?.cells).sort((a, b) => a.place - b.place);
  return [
    { header: 'Source row', cells: { numbers: sourceRows, format: plain } },
    ...inOrder(data.labels),
    { header: 'Segment', cells: { numbers: codes.map((code) => code + 1), format: plain }, isForFile: true },
    { header: 'Segment name', cells: { texts: segments.map(({ name }) => name), codes }, hasBadge: true },
    ...inOrder([{ header: 'Predicted', cells: data.predicted }]),
    ...inOrder([outcome]),
    ...inOrder([...data.columns, ...data.unmapped]),
  ];
}

/** All rows in a column's order, with blanks last. */
function sortedRows(cells, sign) {
  let keys = cells.numbers;
  if (!keys) {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const { texts, codes } = cells;
    const ranks = new Float64Array(texts.length);
    [...texts.keys()].sort((a, b) => compare(texts[a], texts[b])).forEach((at, rank) => {
      ranks[at] = texts[at] === '' ? NaN : rank;
    });
    keys = codes ? Float64Array.from(codes, (code) => ranks[code]) : ranks;
  }
  return Int32Array.from(sourceRows.keys()).sort((a, b) =>
    sign * (keys[a] - keys[b]) || Number.isNaN(keys[a]) - Number.isNaN(keys[b]) || a - b);
}

function selectedRows() {
  const flags = state.selection ?? EVERYWHERE;
  return list.sorted ? list.sorted.rows.filter((row) => flags[winners[row]]) : rowsIn(flags);
}

function sortBy({ header, cells }) {
  const sign = list.sorted?.header === header ? -list.sorted.sign : (cells.numbers && -1) || 1;
  list.sorted = { header, sign, rows: sortedRows(cells, sign) };
  fillList();
}

function drawLines() {
  if (!state.isListing) return;
  const { scrollTop, clientHeight } = $('#row-scroller');
  const first = Math.floor(scrollTop / LINE_HEIGHT);
  const inView = list.rows.subarray(first, first + Math.ceil(clientHeight / LINE_HEIGHT) + 1);
  const kind = ({ cells }) => `div.cut.${cells.numbers ? 'number' : ''}`;
  $('#row-headers').replaceChildren(...list.columns.map((column, at) => element(kind(column), {
    role: 'columnheader', title: column.header, onclick: () => sortBy(column), id: `cell--1-${at}`,
    ariaSort: list.sorted?.header === column.header ? `${list.sorted.sign > 0 ? 'a' : 'de'}scending` : null,
  }, element('bdi', {}, column.header))));
  $('#row-lines').replaceChildren(...Array.from(inView, (row, at) => element('div', {
    role: 'row', ariaRowIndex: first + at + 2, ariaSelected: String(state.customer?.row === row),
    style: `top: ${(first + at) * LINE_HEIGHT}px`, onclick: () => { list.line = first + at; showCustomer(row); },
  }, ...list.columns.map((column, place) => element(kind(column), { role: 'gridcell', id: `cell-${first + at}-${place}` },
    column.hasBadge && badge(segmentOf(winners[row])), element('bdi', {}, cellText(column.cells, row)))))));
  const current = `cell-${list.line}-${list.column}`;
  document.getElementById(current)?.classList.add('current');
  $('#row-scroller').setAttribute('aria-activedescendant', current);
}

function fillList() {
  if (!state.isListing) return;
  Object.assign(list, { rows: selectedRows(), line: Math.min(list.line, 0) });
  Object.assign($('#row-scroller'), { scrollTop: 0, ariaRowCount: list.rows.length + 1 });
  $('#row-lines').style.height = `${list.rows.length * LINE_HEIGHT}px`;
  drawLines();
}

function layOutList() {
  if (!state.isListing) return;
  list.columns = listColumns().filter((it) => !it.isForFile).slice(0, MOST_LISTED_COLUMNS);
  const widths = list.columns.map(({ header, cells, hasBadge }) => {
    const some = Array.from({ length: 30 }, (_, at) => cellText(cells, Math.floor((at * rowCount) / 30)).length);
    return `${Math.min(230, 34 + 6.8 * Math.max(header.length, ...some) + (hasBadge ? 14 : 0))}px`;
  });
  $('#row-scroller').style.setProperty('--columns', widths.join(' '));
}

function onListKey(event) {
  const scroller = $('#row-scroller');
  const page = Math.floor(scroller.clientHeight / LINE_HEIGHT) - 1;
  const [down, right = 0] = {
    ArrowDown: [1], ArrowUp: [-1], PageDown: [page], PageUp: [-page], Home: [-list.line], End: [rowCount],
    ArrowLeft: [0, -1], ArrowRight: [0, 1], Enter: [0],
  }[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  list.line = Math.min(Math.max(list.line + down, -1), list.rows.length - 1);
  list.column = Math.min(Math.max(list.column + right, 0), list.columns.length - 1);
  if (event.key === 'Enter') return list.line < 0 ? sortBy(list.columns[list.column]) : showCustomer(list.rows[list.line]);
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, (list.line + 1 - page) * LINE_HEIGHT), list.line * LINE_HEIGHT);
  drawLines();
  if (right) $('#row-scroller .current').scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

function startRows() {
  const label = () => {
    const rows = total(hits, state.selection ?? EVERYWHERE);
    $('#list').textContent = state.isListing ? 'Hide the list' : `List ${counted(rows, noun)}`;
    $('#list').ariaExpanded = String(state.isListing);
    $('#rows').hidden = !state.isListing;
  };
  watch(['grouping', 'selection', 'isListing'], label);
  watch(['grouping', 'isListing'], layOutList);
  watch(['grouping', 'selection', 'isListing'], fillList);
  watch(['customer', 'size'], drawLines);
  onPress('#list', () => update({ isListing: !state.isListing }));
  $('#row-scroller').addEventListener('scroll', drawLines);
  $('#row-scroller').addEventListener('keydown', onListKey);
}
