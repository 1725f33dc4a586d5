// What the map can be coloured by, with the chooser and the legend.

const NO_VALUE = '#f1f3f4';
const COUNT_FORMAT = { kind: 'number', decimals: 0, grouped: true, prefix: '' };

const bySegment = { title: 'Segments', note: 'Similar rows lie close together. A dot marks an empty cell.' };
const byOutcome = outcome && Object.assign(outcome, { note: 'Smoothed over neighbouring cells.' });
const generalColourings = [
  bySegment,
  byOutcome,
  { title: 'Gaps (U-matrix)', shading: data.gapsShading, ends: ['Like its neighbours', 'Unlike'], note: 'Ridges are natural borders.' },
  { title: `Hits (${noun}s per cell)`, shading: data.hitsShading, format: COUNT_FORMAT, note: 'A dot marks an empty cell.' },
].filter(Boolean);
const colourings = [...generalColourings, ...measures];

function unitColours({ shading }) {
  if (shading) return Array.from(shading.classes, (step) => data.ramps[shading.ramp][step] ?? NO_VALUE);
  const { segments, unitSegments } = state.grouping;
  return Array.from(unitSegments, (id) => segments[id - 1].colour);
}

function legendScale({ shading: { ramp, ticks, cut }, format, ends }) {
  const texts = ends ?? ticks.map((tick) => formatted(tick, format));
  const signs = ends ? [] : [cut[0] && '≤ ', '', cut[1] && '≥ '];
  const colours = ticks.length > 1 ? data.ramps[ramp] : [0, 0].map((at) => data.ramps[ramp][at]);
  return element('div.scale', {},
    element('div.ramp', { style: `background: linear-gradient(90deg, ${colours})` }),
    element('div.ticks', {}, ...texts.map((text, at) => element('span', {}, signs[at], text))));
}

function legendNote({ note, column, shading, statistic }) {
  if (note) return note;
  const what = statistic === 'share' ? `Share of ${noun}s` : 'Typical value';
  const how = column.plane === null ? 'in each cell' : 'around each cell';
  return `${what} ${how}${shading.logged ? ', on a log scale' : ''}.`;
}

function startColourings() {
  const options = (some) => some.map((each) => new Option(each.title, colourings.indexOf(each)));
  const { length } = data.columns;
  const label = length < data.allColumns
    ? `The ${length} most telling of ${whole(data.allColumns)} columns` : 'Columns';
  $('#colouring').append(...options(generalColourings), element('optgroup', { label }, ...options(measures)));
  $('#colouring').addEventListener('change', ({ target }) => update({ colouring: colourings[target.value] }));
  watch(['colouring'], () => {
    const { colouring } = state;
    $('#colouring').value = colourings.indexOf(colouring);
    refill($('#legend'), colouring.shading && legendScale(colouring),
      element('p', {}, `${legendNote(colouring)} ${data.geometry.note}`));
  });
}
