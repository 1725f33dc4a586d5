// A line of the details: a measure's figures, and dots for them along the column's range.

const DOT_WIDTH = 4; // percent of a track

/** In percent. */
function alongTrack(value, stops) {
  const next = stops.findIndex((stop) => stop >= value);
  if (next <= 0) return next ? 100 : 0;
  const part = (value - stops[next - 1]) / (stops[next] - stops[next - 1]);
  return (100 * (next - 1 + part)) / (stops.length - 1);
}

/** `values` are those of the subject, of what it is compared with, and of all rows. */
function track({ track: stops }, values) {
  const [own, other, all] = values.map((value) => (Number.isNaN(value) ? undefined : alongTrack(value, stops)));
  const dot = (kind, at) => at !== undefined && element(`i.dot.${kind}`, { style: `left: ${at}%` });
  const style = `left: ${Math.min(own, other)}%; width: ${Math.abs(own - other)}%`;
  return element('span.track', { ariaHidden: 'true' },
    own - other ? element('i.span', { style }) : null, dot('whole', all), dot('other', other), dot('', own));
}

/** Dots that would cover each other are moved apart, as little as keeps their numbers readable. */
function segmentDots(segments, measure) {
  const dots = segments.map((segment) => ({ ...segment, value: typical(measure, segment.flags) }))
    .filter(({ value }) => !Number.isNaN(value)).sort((a, b) => a.value - b.value);
  const gap = Math.min(DOT_WIDTH, 100 / dots.length);
  const places = dots.map(({ value }) => alongTrack(value, measure.track));
  const rightwards = [...places];
  const leftwards = [...places];
  for (let at = 1; at < dots.length; at += 1) {
    rightwards[at] = Math.max(rightwards[at], rightwards[at - 1] + gap);
    leftwards[dots.length - 1 - at] = Math.min(leftwards.at(-1 - at), leftwards.at(-at) - gap);
  }
  return dots.map(({ id, name, colour, value }, at) => {
    const middle = (rightwards[at] + leftwards[at]) / 2;
    const left = Math.min(Math.max(middle, at * gap), 100 - (dots.length - 1 - at) * gap);
    return element('i.dot.numbered', {
      style: `left: ${left}%; --tone: ${colour}`,
      title: `${name}: ${formatted(value, measure.format)}`,
    }, String(id));
  });
}

const toneOf = (difference) => (difference > 0 ? 'higher' : (difference < 0 && 'lower') || '');

/** Pressing it colours the map by that measure. */
function traitLine(measure, { title = measure.title, statistic = isMedian(measure) && 'median', ...figures }) {
  const { text, aside, values, tone = '' } = figures;
  return element(`button.plain.trait.${tone}`, { onclick: () => update({ colouring: measure }) },
    element('span.cut', { title }, element('bdi', {}, title), statistic && element('small', {}, ` ${statistic}`)),
    element('span.values.cut', {}, sheetText('b', text), aside && element('small', {}, ` ${aside}`)),
    track(measure, values));
}

function trackKey(...texts) {
  return element('div.key', {}, ...texts.map((text, at) =>
    element('span', {}, element(`i.dot.${['', 'other', 'whole'][at]}`), text)));
}

function tile(figure, title, aside, tone = '') {
  return element(`div.tile.${tone}`, {},
    element('b.cut', { title: figure }, figure), sheetText('span.cut', title), aside && element('small.cut', { title: aside }, aside));
}

function detailsTitle(text, mark, close) {
  const button = close && element('button.icon', { ariaLabel: 'Clear', title: 'Clear (Esc)', onclick: close },
    $('#notice svg').cloneNode(true));
  return element('div.title', {}, mark, sheetText('h2', text), button);
}

function ruleLine({ rule, colour }) {
  return rule && element('p.rule', { style: `--colour: ${colour}` },
    element('span.muted', {}, 'Rule of thumb: '), element('bdi', {}, rule));
}
