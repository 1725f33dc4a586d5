// The figures of the selection, or of all rows.

const MOST_TRAITS = 8;

function outcomeTile(flags) {
  const [mean, overall] = [meanOf(outcome, flags), meanOf(outcome, EVERYWHERE)];
  const text = formatted(mean, outcome.format);
  if (flags === EVERYWHERE || Number.isNaN(mean)) return tile(text, outcome.title);
  const aside = outcome.hasLift
    ? `${digits(mean / overall, mean < overall ? 2 : 1)}× overall` : `${formatted(overall, outcome.format)} overall`;
  return tile(text, outcome.title, aside, 'strong');
}

function spendTile(flags) {
  const { sums, format } = data.spend;
  const amount = formatted(total(sums, flags), format);
  if (flags === EVERYWHERE) return tile(amount, 'spend');
  return tile(percent(spendShare(flags)), 'of spend', amount);
}

function tiles(flags) {
  const rows = total(hits, flags);
  const share = flags !== EVERYWHERE && `${percent(rows / rowCount)} of all`;
  return element('div.tiles', {}, tile(whole(rows), rows === 1 ? noun : `${noun}s`, share),
    outcome && outcomeTile(flags), data.spend && spendTile(flags));
}

function differences(flags) {
  const rest = complement(flags);
  const found = contrasts(flags).filter(({ contrast }) => Math.abs(contrast) >= LEAST_CONTRAST);
  const heading = element('h3', {}, 'What sets them apart');
  if (!found.length) return [heading, element('p.muted', {}, 'Little: they are much like the rest.')];
  return [heading, trackKey('Selected', 'The rest'), ...found.slice(0, MOST_TRAITS).map(({ measure, contrast }) => {
    let values = [typical(measure, flags), typical(measure, rest)];
    // A count's median moves in jumps, and may hide the difference.
    const needsMeans = isMedian(measure) && (values[0] - values[1]) * contrast <= 0;
    if (needsMeans) values = [meanOf(measure, flags), meanOf(measure, rest)];
    const [text, other] = values.map((value) => formatted(value, measure.format, Number(needsMeans)));
    const statistic = needsMeans ? 'mean' : undefined;
    return traitLine(measure, { text, aside: `vs ${other}`, values, statistic, tone: toneOf(values[0] - values[1]) });
  })];
}

/** For each column, the measure that differs most between segments, with a dot for each of them. */
const overview = cached(({ segments }) => [
  element('h3', {}, segments.length > 1 ? 'How the segments differ' : 'What is typical'),
  ...data.columns.slice(0, MOST_TRAITS).map((column) => {
    const spread = (measure) => segments.reduce((sum, { flags, rows }) =>
      sum + rows * ((meanOf(measure, flags) - meanOf(measure, EVERYWHERE)) ** 2 || 0), 0);
    const measure = column.measures.reduce((a, b) => (spread(b) > spread(a) ? b : a));
    const value = typical(measure, EVERYWHERE);
    const line = traitLine(measure, { text: formatted(value, measure.format), aside: 'overall', values: [NaN, NaN, value] });
    line.lastChild.append(...segmentDots(segments, measure));
    return line;
  }),
]);

function selectionDetails() {
  const { selection } = state;
  if (!selection) {
    const hint = 'Click a cell, drag round several, or pick a segment, to see who is there. Shift adds more.';
    return [detailsTitle(`All ${noun}s`), tiles(EVERYWHERE), element('p.muted', {}, hint), ...overview(state.grouping)];
  }
  const picked = pickedSegments();
  const one = picked.length === 1 && picked[0];
  const cells = total(selection, selection);
  const title = picked.length ? `Segments ${picked.map(({ id }) => id).join(', ')}`
    : (cells === 1 && placeOf(selection.indexOf(1))) || `${whole(cells)} cells`;
  const rows = total(hits, selection);
  return [
    detailsTitle(one ? one.name : title, one && badge(one), () => select(null)),
    tiles(selection),
    one && ruleLine(one),
    ...(rows === rowCount ? overview(state.grouping) : (rows && differences(selection)) || []),
  ];
}

function drawDetails() {
  const isEstimate = data.columns.some((column) => column.isEstimate);
  refill($('#details'), ...(state.customer ? customerDetails(state.customer) : selectionDetails()),
    data.lacking.length > 0 && element('p.muted', {}, `To stay small, this page lacks the rows’ values of ${lackingColumns()}.`),
    isEstimate && element('p.muted', {}, 'This result did not keep all its rows’ values, so figures are estimated from the map.'));
  const said = [...$('#details').querySelectorAll('h2, .tile')].map((part) =>
    [...part.childNodes].map((each) => each.textContent).join(' '));
  speak(said.join('. '));
}

function startDetails() {
  watch(['grouping', 'selection', 'customer'], drawDetails);
  watch(['customer'], () => { $('#details').scrollTop = 0; });
}
