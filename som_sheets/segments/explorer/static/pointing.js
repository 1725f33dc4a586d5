// Pointing at the map and selecting on it, by pointer or by keys.

const LEAST_DRAG = 5; // pixels
const BRUSH_RADIUS = 14;
const ARROWS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];
let drag = null;
let cursor = hits.indexOf(hits.reduce((a, b) => Math.max(a, b))); // the unit that keys move from

function pointOf({ clientX, clientY }) {
  const { left, top } = $('#map').getBoundingClientRect();
  return [clientX - left, clientY - top].map((at) => (at - cellSurface.margin) / cellSurface.scale);
}

function toggled(flags, unit) {
  return flagsWhere((each) => (each === unit ? !flags?.[each] : flags?.[each] ?? 0));
}

function brush(from, to) {
  const steps = Math.ceil((distance(from, to) * cellSurface.scale) / 4) || 1;
  for (let step = 0; step <= steps; step++) {
    const point = from.map((at, axis) => at + ((to[axis] - at) * step) / steps);
    drag.flags[unitAt(point)] = 1;
    centres.forEach((centre, unit) => {
      if (distance(centre, point) * cellSurface.scale <= BRUSH_RADIUS) drag.flags[unit] = 1;
    });
  }
  return drag.flags.slice();
}

function dragTo(point) {
  const last = drag.points.at(-1);
  if (distance(point, last) * cellSurface.scale < LEAST_DRAG) return;
  const points = drag.points = [...drag.points, point];
  const isLasso = state.tool === 'lasso';
  const flags = isLasso
    ? flagsWhere((unit) => drag.flags[unit] || isInside(centres[unit], points)) : brush(last, point);
  update({ pointed: -1, lasso: isLasso ? points : null });
  if (flags.some((flag, unit) => flag !== (state.selection?.[unit] ?? 0))) select(flags);
}

function endDrag() {
  if (!drag) return;
  const { points, adds } = drag;
  const unit = unitAt(points[0]);
  drag = null;
  update({ lasso: null });
  // A drag that went round nothing was a click with an unsteady hand.
  if (points.length > 1 && state.selection) return;
  if (unit >= 0) cursor = unit;
  select(toggled(adds ? state.selection : null, unit));
}

function onMapKey(event) {
  const arrow = ARROWS.indexOf(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (arrow >= 0) {
    const from = cursor;
    cursor = moves[4 * from + arrow];
    if (event.shiftKey) select(flagsWhere((it) => it === from || it === cursor || state.selection?.[it] === 1));
    update({ pointed: cursor });
    if (!event.shiftKey) speak([...$('#tip').children].map((line) => line.innerText).join('. '));
  } else if (event.key === 'Enter' || event.key === ' ') {
    select(toggled(event.key === ' ' ? state.selection : null, cursor));
  } else if (event.key.toLowerCase() === 's') {
    pickSegment(segmentOf(cursor), event.shiftKey);
  } else if (event.key === 'F2') {
    const picked = pickedSegments();
    update({ renaming: (picked.length === 1 ? picked[0] : segmentOf(cursor)).id });
  } else {
    return;
  }
  event.preventDefault();
}

function tipLines(unit) {
  const flags = toggled(null, unit);
  const pair = (title, text) => element('div.pair', {}, sheetText('span.cut', title), element('b', {}, text));
  const segment = segmentOf(unit);
  const lines = [
    element('div.title', {}, badge(segment), sheetText('span.cut', segment.name)),
    element('div.pair', {}, element('span.muted', {}, placeOf(unit)), element('b', {}, counted(hits[unit], noun))),
  ];
  if (!hits[unit]) return lines;
  const telling = contrasts(flags).slice(0, 3).map(({ measure }) => measure);
  for (const each of new Set([state.colouring, outcome, ...telling])) {
    if (each?.sums) lines.push(pair(each.title, formatted(typical(each, flags), each.format)));
  }
  if (!data.labels.length) return lines;
  const names = Array.from(rowsIn(flags).subarray(0, 3), rowName).join(', ');
  return [...lines, sheetText('p.muted.cut', hits[unit] > 3 ? `${names}, …` : names)];
}

function drawTip() {
  const tip = $('#tip');
  tip.hidden = state.pointed < 0;
  if (tip.hidden) return;
  tip.replaceChildren(...tipLines(state.pointed));
  const frame = $('#map').getBoundingClientRect();
  const [x, y] = toPixels(centres[state.pointed]);
  const gap = Math.min(60, (cellWidth * cellSurface.scale) / 2) + 12;
  const fitsRight = frame.left + x + gap + tip.offsetWidth < $('#side').getBoundingClientRect().left;
  tip.style.left = `${Math.max(4, frame.left + x + (fitsRight ? gap : -gap - tip.offsetWidth))}px`;
  tip.style.top = `${Math.min(frame.top + y + 8, innerHeight - tip.offsetHeight - 8)}px`;
}

function startPointing() {
  const on = (name, act) => $('#map').addEventListener(name, act);
  on('pointerdown', (event) => {
    if (event.button) return;
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    const flags = (adds && state.selection?.slice()) || new Uint8Array(unitCount);
    drag = { points: [pointOf(event)], adds, flags };
    $('#map').setPointerCapture(event.pointerId);
  });
  on('pointermove', (event) => (drag ? dragTo(pointOf(event)) : update({ pointed: unitAt(pointOf(event)) })));
  on('lostpointercapture', endDrag);
  on('dblclick', (event) => {
    const unit = unitAt(pointOf(event));
    if (unit >= 0) pickSegment(segmentOf(unit), event.shiftKey);
  });
  on('keydown', onMapKey);
  on('focus', ({ target }) => target.matches(':focus-visible') && update({ pointed: cursor }));
  for (const name of ['blur', 'pointerleave']) on(name, () => update({ pointed: -1 }));
  watch(['pointed', 'grouping', 'colouring'], drawTip);
  for (const button of $('#tools').children) {
    button.addEventListener('click', () => update({ tool: button.dataset.tool }));
    const mark = () => { button.ariaPressed = String(state.tool === button.dataset.tool); };
    watch(['tool'], mark);
    mark();
  }
}
