// Painting a map on a canvas, large or small.

const INK = '#1b2638';

/** Sizes a canvas to hold the map within a box, in CSS pixels. */
function fitted(canvas, boxWidth, boxHeight, margin) {
  const { width, height } = data.geometry;
  const scale = Math.max(1e-3, Math.min((boxWidth - 2 * margin) / width, (boxHeight - 2 * margin) / height));
  const size = [width, height].map((length) => Math.round(length * scale + 2 * margin));
  const ratio = devicePixelRatio;
  [canvas.width, canvas.height] = size.map((length) => Math.round(length * ratio));
  [canvas.style.width, canvas.style.height] = size.map((length) => `${length}px`);
  const context = canvas.getContext('2d');
  context.setTransform(scale * ratio, 0, 0, scale * ratio, margin * ratio, margin * ratio);
  context.lineCap = context.lineJoin = 'round';
  return { context, scale, margin, size };
}

function wipe({ context }) {
  context.save();
  context.resetTransform();
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();
}

function fill({ context }, path, colour) {
  context.fillStyle = colour;
  context.fill(path);
}

function stroke({ context, scale }, path, colour, pixels) {
  Object.assign(context, { strokeStyle: colour, lineWidth: pixels / scale });
  context.stroke(path);
}

const bordersOf = cached(({ unitSegments }) =>
  pathOfSides((unit, other) => other > unit && unitSegments[other] !== unitSegments[unit]));
const outlineOf = cached((flags) => pathOfSides((unit, other) => flags[unit] && !flags[other]));
const outsideOf = cached((flags) => pathOfUnits(allUnits.filter((unit) => !flags[unit])));
const cellSides = pathOfSides((unit, other) => other > unit);

function paintCells(surface, colouring) {
  const byColour = new Map();
  unitColours(colouring).forEach((colour, unit) => {
    (byColour.get(colour) ?? byColour.set(colour, []).get(colour)).push(unit);
  });
  wipe(surface);
  for (const [colour, units] of byColour) fill(surface, pathOfUnits(units), colour);
}

/** Pales all but the selection, and draws a line round it. */
function paintSelection(surface, pixels, veil) {
  if (!state.selection) return;
  fill(surface, outsideOf(state.selection), `rgb(255 255 255 / ${veil})`);
  stroke(surface, outlineOf(state.selection), '#fff', 2 * pixels);
  stroke(surface, outlineOf(state.selection), INK, pixels);
}

function drawDot(surface, unit, pixels, colour, rim) {
  const path = new Path2D();
  path.arc(...centres[unit], pixels / surface.scale, 0, 2 * Math.PI);
  fill(surface, path, colour);
  if (rim) stroke(surface, path, rim, Math.min(2, pixels / 2));
}
