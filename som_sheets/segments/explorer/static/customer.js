// One row: its place and segment, why it is there, and the rows most like it.

const SIMILAR_ROWS = 5;
const MOST_REASONS = 5;

function showCustomer(row) {
  cursor = winners[row];
  update({ customer: { row, similar: similarRows(row, SIMILAR_ROWS) } });
}

/** The row's own value, beside what is typical of its segment and of all rows. */
function reasonLine(column, row, { flags }) {
  const text = cellText(column.cells, row);
  const isNumber = Boolean(column.cells.numbers);
  const has = ({ level }) => isNumber || text === (level ?? '1');
  const measure = column.measures.find(has) ?? column.measures[0];
  const usual = [typical(measure, flags), typical(measure, EVERYWHERE)];
  const [inSegment, inAll] = usual.map((value) => formatted(value, measure.format));
  const of = has(measure) ? '' : `${measure.level ?? 1}: `;
  const line = traitLine(measure, {
    title: column.name, statistic: '', text, values: [isNumber ? column.cells.numbers[row] : NaN, ...usual],
  });
  const statistic = isMedian(measure) ? 'Median: ' : '';
  line.append(sheetText('small.usual.cut', `${statistic}${of}${inSegment} in the segment, ${inAll} overall`));
  return line;
}

/** The columns in the segment's name come first, and then those that set it apart. */
function reasons(row, segment) {
  const named = segment.mentions.map((plane) => data.columns.find((column) => column.plane === plane));
  const telling = contrasts(segment.flags).map(({ measure }) => measure.column);
  const columns = [...new Set([...named, ...telling])]
    .filter((it) => it?.cells && it.plane !== null && cellText(it.cells, row));
  if (!columns.length) return [];
  return [
    element('h3', {}, 'Why here'),
    trackKey(`This ${noun}`, 'Segment', 'All'),
    ...columns.slice(0, MOST_REASONS).map((column) => reasonLine(column, row, segment)),
  ];
}

function similarLines(similar) {
  if (!similar.length) return [];
  const { length } = comparedColumns;
  return [
    element('h3', {}, 'Most similar'),
    length < data.trainedColumns && element('p.muted', {}, `In the ${counted(length, 'column')} that this page holds.`),
    ...similar.map((row) => element('button.plain.person', { onclick: () => showCustomer(row) },
      badge(segmentOf(winners[row])), sheetText('span.cut', rowName(row)),
      outcome?.cells && sheetText('small.cut', `${outcome.name}: ${cellText(outcome.cells, row) || '–'}`))),
  ];
}

function customerDetails({ row, similar }) {
  const segment = segmentOf(winners[row]);
  const others = data.labels.slice(1, 4).map(({ cells }) => cellText(cells, row)).filter(Boolean);
  const facts = [...others, `Source row ${sourceRows[row]}`, placeOf(winners[row])];
  return [
    detailsTitle(rowName(row), null, () => update({ customer: null })),
    element('div.muted.facts', {}, ...facts.map((fact) => element('bdi', {}, fact))),
    element('button.plain.person.own', { onclick: () => select(segment.flags.slice()) },
      badge(segment), sheetText('b', segment.name)),
    ruleLine(segment),
    data.unusual[row] && element('p', {}, `Unusual: far from the other ${noun}s of its cell.`),
    data.predicted && element('div.tiles', {},
      outcome?.cells && tile(cellText(outcome.cells, row) || '–', outcome.name),
      tile(cellText(data.predicted, row), 'predicted')),
    ...reasons(row, segment),
    ...similarLines(similar),
  ];
}
