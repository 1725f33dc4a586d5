// Sharing the room between the map and the small planes, which go below it or beside it.

const LEGEND_HEIGHT = 44; // pixels, as are the others
const PLANE_WIDTHS = [168, 150, 134, 120, 108, 98, 88];
const PLANE_MARGINS = [10, 36]; // around a plane's picture, with its title
const MAP_MARGIN = 24;

function arranged(width, height, planeCount) {
  const aspect = data.geometry.width / data.geometry.height;
  const planeOf = (outer) => [outer, Math.min((outer - PLANE_MARGINS[0]) / aspect, 0.8 * outer) + PLANE_MARGINS[1]];
  const least = planeOf(PLANE_WIDTHS.at(-1));
  const mapWithin = (across, down) => Math.min(across - MAP_MARGIN, (down - LEGEND_HEIGHT) * aspect);
  const [above, beside] = [mapWithin(width, height - least[1] - 10), mapWithin(width - least[0] - 12, height)];
  const isBeside = beside > above;
  const mapWidth = Math.max(above, beside, 40);
  const map = [mapWidth, mapWidth / aspect];
  const room = isBeside ? [width - mapWidth - MAP_MARGIN - 12, height] : [width - 16, height - map[1] - LEGEND_HEIGHT - 10];
  const gridOf = (plane) => plane.map((length, axis) => Math.max(1, Math.floor(room[axis] / length + 1e-6)));
  const holdsAll = (plane) => plane.every((length, axis) => length <= room[axis])
    && gridOf(plane)[0] * gridOf(plane)[1] >= planeCount;
  const plane = PLANE_WIDTHS.map(planeOf).find(holdsAll) ?? least;
  const [columns, rows] = gridOf(plane);
  const count = Math.min(planeCount, columns * rows);
  return { map, plane, isBeside, count, columns: Math.ceil(count / (isBeside ? rows : Math.ceil(count / columns))) };
}

function sizeForRoom() {
  const { clientWidth, clientHeight } = $('#maps');
  const room = `${clientWidth} ${clientHeight}`;
  if (room === state.size?.room) return state.size;
  const size = { room, ...arranged(clientWidth, clientHeight, $('#planes').children.length) };
  $('#maps').className = size.isBeside ? 'beside' : '';
  $('#planes').style.cssText = `grid-template-columns: repeat(${size.columns}, ${size.plane[0]}px); grid-auto-rows: ${size.plane[1]}px`;
  return size;
}
