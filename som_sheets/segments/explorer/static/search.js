// Finding a row by any of its labels, or by its number in the source.

const MOST_MATCHES = 8;
let searched = null; // each row's labels, folded
let matches = [];
let currentMatch = 0;

/** Without case, accents or differences of width. */
const folded = (text) => text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '').toLowerCase();

function prepareSearch() {
  searched ??= Array.from(sourceRows, (_, row) =>
    `\n${folded(data.labels.map(({ cells }) => cellValue(cells, row)).join('\n'))}\n`);
}

/** Whole labels come first, then those that start with the query, then the others. */
function rowsMatching(query) {
  prepareSearch();
  const words = query.split(/\s+/);
  const ranks = [[], [], []];
  searched.forEach((text, row) => {
    if (!words.every((word) => text.includes(word))) return;
    const rank = ranks[2 - text.includes(`\n${query}`) - text.includes(`\n${query}\n`)];
    if (rank.length < MOST_MATCHES) rank.push(row);
  });
  const numbered = sourceRows.indexOf(Number(query.replace(/^row /, '')));
  const rows = new Set([...ranks[0], numbered, ...ranks[1], ...ranks[2]]);
  return [...rows].filter((row) => row >= 0).slice(0, MOST_MATCHES);
}

function drawMatches(isOpen) {
  const field = $('#search input');
  $('#matches').hidden = !isOpen;
  field.ariaExpanded = String(isOpen);
  field.setAttribute('aria-activedescendant', isOpen && matches.length ? `match-${currentMatch}` : '');
  const options = matches.map((row, at) => element('div', {
    id: `match-${at}`, role: 'option', ariaSelected: String(at === currentMatch), onclick: () => chooseMatch(row),
  }, badge(segmentOf(winners[row])), sheetText('span.cut', rowName(row)),
  element('small.cut', {}, data.labels[1] ? cellText(data.labels[1].cells, row) : `row ${sourceRows[row]}`)));
  refill($('#matches'), ...options, !options.length && element('div.muted', {}, 'No match.'));
}

function chooseMatch(row) {
  drawMatches(false);
  update({ selection: null });
  showCustomer(row);
}

function startSearch() {
  const field = $('#search input');
  field.placeholder = data.labels.length ? `Find a ${noun} by name or id` : 'Find a row by its number';
  field.addEventListener('input', () => {
    const query = folded(field.value).trim();
    [matches, currentMatch] = [query ? rowsMatching(query) : [], 0];
    drawMatches(Boolean(query));
    if (query && !matches.length) speak('No match.');
  });
  field.addEventListener('keydown', (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || !matches.length || event.isComposing) return;
    event.preventDefault();
    currentMatch = (currentMatch + step + matches.length) % matches.length;
    if (step) drawMatches(true);
    else chooseMatch(matches[currentMatch]);
  });
  field.addEventListener('focus', () => setTimeout(prepareSearch));
  field.addEventListener('blur', () => drawMatches(false));
  $('#matches').addEventListener('mousedown', (event) => event.preventDefault()); // keeps the focus
}
