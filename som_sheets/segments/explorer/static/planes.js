// Small maps beside the large one, which show the same selection.

const MOST_PLANES = 12;

function startPlanes() {
  // Every column has one before a category has a second.
  const ranked = measures.toSorted((a, b) => a.column.measures.indexOf(a) - b.column.measures.indexOf(b));
  const first = [bySegment, byOutcome].filter(Boolean);
  const last = generalColourings.slice(first.length);
  const chosen = new Set([...first, ...ranked, ...last].slice(0, MOST_PLANES));
  [...first, ...measures, ...last].filter((colouring) => chosen.has(colouring)).forEach(addPlane);
  moveByArrows($('#planes'));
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
    const box = state.size.plane.map((length, axis) => length - PLANE_MARGINS[axis]);
    [shown, cells] = canvases.map((canvas) => fitted(canvas, ...box, 1));
  });
  watch(['size', ...(colouring === bySegment ? ['grouping'] : [])], () => {
    paintCells(cells, colouring);
    copyOnto(cells, cells); // A second coat closes the seams.
  });
  watch(['size', 'grouping', 'selection', 'customer'], () => {
    wipe(shown);
    copyOnto(shown, cells);
    if (!state.selection) stroke(shown, bordersOf(state.grouping), '#ffffffb0', 0.8);
    paintSelection(shown, 1, 0.35);
    if (state.customer) drawDot(shown, winners[state.customer.row], 3.5, INK, '#fff');
  });
  watch(['colouring'], () => { button.ariaPressed = String(state.colouring === colouring); });
}
