// Small maps beside the large one, which show the same selection.

const MOST_PLANES = 12;
let planeMarks; // drawn once, and laid over each plane

function startPlanes() {
  // Every column has one before a category has a second.
  const ranked = measures.toSorted((a, b) => a.column.measures.indexOf(a) - b.column.measures.indexOf(b));
  const first = [bySegment, byOutcome].filter(Boolean);
  const last = generalColourings.slice(first.length);
  const chosen = new Set([...first, ...ranked, ...last].slice(0, MOST_PLANES));
  const canvas = element('canvas');
  watch(['size'], () => { planeMarks = fittedToPlane(canvas); });
  watch(['size', 'grouping', 'selection', 'customer'], drawPlaneMarks);
  [...first, ...measures, ...last].filter((colouring) => chosen.has(colouring)).forEach(addPlane);
  moveByArrows($('#planes'));
}

function fittedToPlane(canvas) {
  return fitted(canvas, ...state.size.plane.map((length, axis) => length - PLANE_MARGINS[axis]), 1);
}

function drawPlaneMarks() {
  wipe(planeMarks);
  if (!state.selection) stroke(planeMarks, bordersOf(state.grouping), '#ffffffb0', 0.8);
  paintSelection(planeMarks, 1, 0.35);
  if (state.customer) drawDot(planeMarks, winners[state.customer.row], 3.5, INK, '#fff');
}

function copyOnto({ context }, { context: { canvas } }) {
  context.save();
  context.resetTransform();
  context.drawImage(canvas, 0, 0);
  context.restore();
}

/** A header such as NumWebVisits or bill_length may break between its words. */
const breakable = (title) => title.split(/(?<=_)|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, element('wbr')]);

function addPlane(colouring, place) {
  const canvases = [element('canvas'), element('canvas')];
  const button = element('button.plain', { tabIndex: place ? -1 : 0, onclick: () => update({ colouring }) },
    canvases[0], element('span', { dir: 'auto', title: colouring.title }, ...breakable(colouring.title)));
  $('#planes').append(button);
  let shown;
  let cells; // kept, since a selection does not change them
  watch(['size'], () => {
    button.hidden = place >= state.size.count;
    [shown, cells] = canvases.map(fittedToPlane);
  });
  watch(['size', ...(colouring === bySegment ? ['grouping'] : [])], () => {
    if (button.hidden) return;
    paintCells(cells, colouring);
    copyOnto(cells, cells); // A second coat closes the seams.
  });
  watch(['size', 'grouping', 'selection', 'customer'], () => {
    wipe(shown);
    copyOnto(shown, cells);
    copyOnto(shown, planeMarks);
  });
  watch(['colouring'], () => { button.ariaPressed = String(state.colouring === colouring); });
}
