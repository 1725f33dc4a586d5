// The data that Python packed (packing.py), and ways to read it.

const TYPED_ARRAYS = {
  int8: Int8Array, uint8: Uint8Array, int16: Int16Array, int32: Int32Array,
  float32: Float32Array, float64: Float64Array,
};

async function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  const buffer = await new Response(stream).arrayBuffer();
  const arraysAt = 4 + new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(buffer.slice(4, arraysAt)), (_, value) => {
    if (value?.typed) {
      return new TYPED_ARRAYS[value.typed](buffer.slice(arraysAt + value.start, arraysAt + value.end));
    }
    return value?.stored ? exactNumbers(value) : value;
  });
}

function exactNumbers({ stored, divisor, blank }) {
  const numbers = new Float64Array(stored.length);
  for (let at = 0; at < stored.length; at++) {
    numbers[at] = stored[at] === blank ? NaN : stored[at] / divisor;
  }
  return numbers;
}

const data = await unpacked($('#data').textContent);
$('#data').remove();

const { hits, winners, outcome, noun } = data;
const [unitCount, rowCount] = [hits.length, winners.length];
const allUnits = Array.from(hits.keys());

const sourceRows = Int32Array.from(data.sourceRowSteps);
for (let row = 1; row < rowCount; row++) sourceRows[row] += sourceRows[row - 1];

const titleOf = (name, level) => (level === null ? name : `${name}: ${level}`);

/** A measure is a column of numbers, or one level of a category. */
const measures = data.columns.flatMap((column) => column.measures.map((measure) =>
  Object.assign(measure, { column, counts: column.counts, title: titleOf(column.name, measure.level) })));
if (outcome) outcome.title = titleOf(outcome.name, outcome.level);

/** Those whose rows' values did not fit into the page. */
function lackingColumns() {
  const { lacking } = data;
  return lacking.slice(0, 3).join(', ') + (lacking.length > 3 ? ` and ${counted(lacking.length - 3, 'other column')}` : '');
}

/** A number, NaN or a text. */
function cellValue({ numbers, texts, codes }, row) {
  return numbers ? numbers[row] : texts[codes ? codes[row] : row];
}

function cellText(cells, row) {
  const value = cellValue(cells, row);
  if (!cells.numbers) return value;
  return Number.isNaN(value) ? '' : formatted(value, cells.format, cells === data.predicted ? 0 : 2);
}

function rowName(row) {
  return (data.labels[0] && cellText(data.labels[0].cells, row)) || `Row ${sourceRows[row]}`;
}

function placeOf(unit) {
  const { places } = data.geometry;
  return `Unit row ${places[2 * unit]}, column ${places[2 * unit + 1]}`;
}
