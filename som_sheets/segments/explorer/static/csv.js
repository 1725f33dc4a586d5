// The selection as a csv file that is safe to open in a spreadsheet, as csv_export.py writes one.

function csvText(text) {
  const bare = text.replace(/^[\s\x1c-\x1f\x85]+/, '').trimEnd();
  const safe = /^[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(bare) && bare !== '-' ? `'${text}` : text;
  return /[,"\n\r;\t]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function csvField(cells, row) {
  const value = cellValue(cells, row);
  if (!cells.numbers) return csvText(value);
  if (Number.isNaN(value)) return '';
  return cells.format.kind === 'date' ? dateText(value) : String(value);
}

function download(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A name for the selection, to call a file or a tab by. */
function selectionName() {
  const picked = pickedSegments();
  return picked.length === 1 ? picked[0].name : 'Selection';
}

function downloadCsv() {
  const columns = listColumns();
  const lines = Array.from(selectedRows(), (row) => `${columns.map(({ cells }) => csvField(cells, row))}\r\n`);
  const name = selectionName().replace(/[^\p{L}\p{N}]+/gu, ' ').trim().slice(0, 60) || 'Selection';
  download(`${name}.csv`, 'text/csv', [`\ufeff${columns.map(({ header }) => csvText(header))}\r\n`, lines.join('')]);
  if (data.lacking.length) showNotice('', `The file lacks ${lackingColumns()}. For every column, save the result as a csv file.`);
}
