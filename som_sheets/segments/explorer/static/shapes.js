// The units as polygons (geometry.py): where they lie, and the paths that draw them.

const { corners, sides, across, moves } = data.geometry;

function cornerOf(unit, corner) {
  const at = 2 * (unit * sides + (corner % sides));
  return [corners[at], corners[at + 1]];
}

const polygons = allUnits.map((unit) => Array.from({ length: sides }, (_, at) => cornerOf(unit, at)));
const centres = polygons.map((points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / sides));
const neighboursOf = (unit) => across.subarray(unit * sides, (unit + 1) * sides);
const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
const cellWidth = distance(centres[0], centres[1]);

function pathThrough(points, path = new Path2D()) {
  points.forEach(([x, y], at) => (at ? path.lineTo(x, y) : path.moveTo(x, y)));
  path.lineTo(...points[0]); // closePath takes time in proportion to the whole path.
  return path;
}

function pathOfUnits(units) {
  const path = new Path2D();
  for (const unit of units) pathThrough(polygons[unit], path);
  return path;
}

/** The sides at which `divides(unit, other)` holds. `other` is -1 at the map's edge. */
function pathOfSides(divides) {
  const path = new Path2D();
  across.forEach((other, at) => {
    const unit = Math.floor(at / sides);
    if (!divides(unit, other)) return;
    path.moveTo(...cornerOf(unit, at));
    path.lineTo(...cornerOf(unit, at + 1));
  });
  return path;
}

/** By the even-odd rule. */
function isInside([x, y], points) {
  let inside = false;
  for (let at = 0, before = points.length - 1; at < points.length; before = at++) {
    const [[x1, y1], [x2, y2]] = [points[at], points[before]];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
  }
  return inside;
}

const unitAt = (point) => polygons.findIndex((points) => isInside(point, points));

/** Breadth first, from `starts`. `enter(unit, from)` says whether to go on through a unit. */
function flood(starts, enter) {
  const queue = [...starts];
  for (const from of queue) {
    for (const unit of neighboursOf(from)) if (unit >= 0 && enter(unit, from)) queue.push(unit);
  }
  return queue;
}

/** Where a name goes: well inside the largest piece of these units, and near its middle. */
function anchorOf(flags) {
  const unseen = flags.slice();
  const take = (unit) => unseen[unit] && unseen[unit]--;
  let piece = [];
  for (const unit of allUnits) {
    const found = take(unit) ? flood([unit], take) : [];
    if (found.length > piece.length) piece = found;
  }
  const depths = new Uint16Array(unitCount);
  const rim = piece.filter((unit) => neighboursOf(unit).some((other) => !flags[other]));
  for (const unit of rim) depths[unit] = 1;
  flood(rim, (unit, from) => flags[unit] && !depths[unit] && (depths[unit] = depths[from] + 1));
  const middle = [0, 1].map((axis) =>
    piece.reduce((sum, unit) => sum + centres[unit][axis], 0) / piece.length);
  const merit = (unit) => depths[unit] * cellWidth - distance(centres[unit], middle) / 2;
  const best = piece.reduce((a, b) => (merit(b) > merit(a) ? b : a));
  const level = piece.filter((unit) => Math.abs(centres[unit][1] - centres[best][1]) < cellWidth);
  const xs = level.flatMap((unit) => polygons[unit].map(([x]) => x)).sort((a, b) => a - b);
  const isNear = distance(centres[best], middle) < cellWidth && flags[unitAt(middle)];
  return { point: isNear ? middle : centres[best], width: xs.at(-1) - xs[0] };
}
