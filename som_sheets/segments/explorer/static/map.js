// The large map: its cells, the segments' names, and marks for what is pointed at.

const NAME_WIDTHS = [76, 150]; // pixels
let cellSurface;
let markSurface;

const toPixels = (point) => point.map((at) => at * cellSurface.scale + cellSurface.margin);
const anchorsOf = cached(({ segments }) => segments.map(({ flags }) => anchorOf(flags)));

function emptyMarks() {
  const path = new Path2D();
  for (const [x, y] of centres.filter((_, unit) => !hits[unit])) {
    path.moveTo(x, y);
    path.arc(x, y, Math.min(0.13 * cellWidth, 2.5 / cellSurface.scale), 0, 2 * Math.PI);
  }
  return path;
}

function fitMap() {
  [cellSurface, markSurface] = ['#cells', '#marks'].map((id) => fitted($(id), ...state.size.map, 5));
  [$('#map').style.width, $('#map').style.height] = cellSurface.size.map((length) => `${length}px`);
}

function drawCells() {
  const pixels = cellWidth * cellSurface.scale;
  paintCells(cellSurface, state.colouring);
  if (pixels > 6) stroke(cellSurface, cellSides, '#ffffff8c', Math.min(1.5, pixels / 18));
  fill(cellSurface, emptyMarks(), '#ffffffc0');
  const isPlain = state.colouring === bySegment;
  $('#map-names').className = isPlain ? 'on-segments' : '';
  stroke(cellSurface, bordersOf(state.grouping), '#fff', Math.max(2, Math.min(isPlain ? 5 : 3.5, pixels / 3)));
  if (!isPlain) stroke(cellSurface, bordersOf(state.grouping), `${INK}c0`, 1.25);
  paintSelection(cellSurface, 2, 0.58);
}

/** A name that would cover another shrinks to its number. Larger segments go first. */
function drawNames() {
  const { segments } = state.grouping;
  const anchors = anchorsOf(state.grouping);
  const tags = segments.map((segment, at) => {
    const [left, top] = toPixels(anchors[at].point);
    const room = Math.min(anchors[at].width * cellSurface.scale - 6, 2 * left, 2 * (cellSurface.size[0] - left));
    const style = `left: ${left}px; top: ${top}px; max-width: ${Math.min(room, NAME_WIDTHS[1])}px; --colour: ${segment.colour}`;
    return element('div', { style, className: 'short' }, badge(segment), element('div.name', {}, element('bdi', {}, segment.name)));
  });
  $('#map-names').replaceChildren(...tags);
  const boxes = tags.map((tag) => tag.getBoundingClientRect());
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  tags.forEach((tag, at) => {
    if (parseFloat(tag.style.maxWidth) < NAME_WIDTHS[0]) return tag.style.removeProperty('max-width');
    tag.className = '';
    const box = tag.getBoundingClientRect();
    if (boxes.some((other, place) => place !== at && meet(box, other))) tag.className = 'short';
    else boxes[at] = box;
  });
}

/** Unless its segment is selected whole, and where it would hide a row's mark, a name shrinks to its number. */
function fadeNames() {
  const { selection, customer, grouping } = state;
  const frame = $('#map').getBoundingClientRect();
  const marks = (customer ? [customer.row, ...customer.similar] : []).map((row) => toPixels(centres[winners[row]]));
  [...$('#map-names').children].forEach((tag, at) => {
    const { flags } = grouping.segments[at];
    tag.classList.toggle('faint', Boolean(selection) && total(selection, flags) < total(flags, flags));
    const { left, right, top, bottom } = tag.getBoundingClientRect();
    const hides = ([x, y]) => x + frame.left > left - 8 && x + frame.left < right + 8
      && y + frame.top > top - 8 && y + frame.top < bottom + 8;
    if (marks.some(hides)) tag.classList.add('faint');
  });
}

function drawMarks() {
  const { pointed, lasso, customer } = state;
  wipe(markSurface);
  if (customer) {
    drawDot(markSurface, winners[customer.row], 17, `${INK}38`);
    for (const row of customer.similar) drawDot(markSurface, winners[row], 4, '#fff', INK);
    drawDot(markSurface, winners[customer.row], 8, INK, '#fff');
  }
  if (pointed >= 0) {
    stroke(markSurface, pathOfUnits([pointed]), '#fff', 5);
    stroke(markSurface, pathOfUnits([pointed]), '#1a67d2', 2.5);
  }
  if (lasso) {
    fill(markSurface, pathThrough(lasso), '#1a67d21a');
    stroke(markSurface, pathThrough(lasso), '#1a67d2', 1.5);
  }
}

function startMap() {
  watch(['size'], fitMap);
  watch(['size', 'grouping', 'colouring', 'selection'], drawCells);
  watch(['size', 'grouping'], drawNames);
  watch(['size', 'grouping', 'selection', 'customer'], fadeNames);
  watch(['size', 'pointed', 'lasso', 'customer'], drawMarks);
}
