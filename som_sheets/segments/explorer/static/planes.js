// Small maps beside the large one, which show the same selection.

const MOST_PLANES = 12;
const PLANE_BOX = [80, 66]; // pixels

function startPlanes() {
  // Every column has one before a category has a second.
  const ranked = measures.toSorted((a, b) => a.column.measures.indexOf(a) - b.column.measures.indexOf(b));
  const first = [bySegment, byOutcome].filter(Boolean);
  const chosen = new Set([...first, ...ranked, ...generalColourings].slice(0, MOST_PLANES));
  for (const colouring of [...first, ...measures, ...generalColourings.slice(first.length)]) {
    if (chosen.has(colouring)) addPlane(colouring);
  }
  moveByArrows($('#planes'));
}

function addPlane(colouring) {
  const canvas = element('canvas');
  const [surface, cells] = [canvas, element('canvas')].map((each) => fitted(each, ...PLANE_BOX, 1));
  const button = element('button.plain', { onclick: () => update({ colouring }) },
    canvas, sheetText('span', colouring.title));
  button.tabIndex = $('#planes').children.length ? -1 : 0;
  $('#planes').append(button);
  watch(['grouping'], () => {
    paintCells(cells, colouring);
    cells.context.save();
    cells.context.resetTransform();
    cells.context.drawImage(cells.context.canvas, 0, 0); // A second coat closes the seams.
    cells.context.restore();
  });
  watch(['grouping', 'selection', 'customer'], () => {
    const { context } = surface;
    wipe(surface);
    context.save();
    context.resetTransform();
    context.drawImage(cells.context.canvas, 0, 0);
    context.restore();
    if (!state.selection) stroke(surface, bordersOf(state.grouping), '#ffffffd0', 0.8);
    paintSelection(surface, 1);
    if (state.customer) drawDot(surface, winners[state.customer.row], 3.5, INK, '#fff');
  });
  watch(['colouring'], () => { button.ariaPressed = String(state.colouring === colouring); });
}
