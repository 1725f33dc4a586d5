// Draws the visible part of a sheet on the canvas.

import { columnName, overlaps, place } from './geometry.js';
import { element } from './page.js';
import { drawText, layOutText } from './text.js';

const GRIDLINE = '#e1e1e1';
const HEADER_LINE = '#c4c7c5';
const BLUE = '#0b57d0';
const GREEN = '#137333';
const SIDES = ['top', 'left', 'bottom', 'right'];
// Each stroke of a border style: [distance from the edge, thickness].
const STROKES = {
  SOLID_MEDIUM: [[-1, 2]],
  SOLID_THICK: [[-2, 3]],
  DOUBLE: [[-2, 1], [0, 1]],
};
const DASHES = { DASHED: [4, 2], DOTTED: [1, 1] };

export function paint(canvas, sheet, selection, zoom) {
  const { rows, columns } = sheet;
  const scale = window.devicePixelRatio * zoom;
  canvas.width = Math.round(columns.viewport * scale);
  canvas.height = Math.round(rows.viewport * scale);
  canvas.style.width = `${columns.viewport * zoom}px`;
  const context = canvas.getContext('2d');
  context.scale(scale, scale);
  fill(context, '#f8f9fa', [0, 0, columns.viewport, rows.viewport]);

  rows.panes().forEach((down, rowPane) => columns.panes().forEach((across, columnPane) => {
    if (!down.indices.length || !across.indices.length) return;
    inside(context, [across.from, down.from, across.to - across.from, down.to - down.from], () => {
      const shift = [across.shift, down.shift].map((pixels) => Math.round(pixels * scale) / scale);
      context.translate(...shift);
      paintEmptyCells(context, sheet, down.indices, across.indices);
      const picture = pictureOf(sheet, rowPane, columnPane, scale);
      if (picture) context.drawImage(picture.canvas, ...picture.box);
      paintSelection(context, sheet, selection);
    });
  }));
  const [top, left, bottom, right] = selection.area;
  paintHeaders(context, rows, columns, (row) => row + 1, [top, bottom], ([y, x, h, w]) => [x, y, w, h]);
  paintHeaders(context, columns, rows, columnName, [left, right], (box) => box);
}

function fill(context, colour, box) {
  context.fillStyle = colour;
  context.fillRect(...box);
}

function inside(context, box, draw) {
  context.save();
  context.beginPath();
  context.rect(...box);
  context.clip();
  draw();
  context.restore();
}

const spanning = (rows, columns) => [rows[0], columns[0], rows.at(-1) + 1, columns.at(-1) + 1];

/** A pane's loaded cells are painted once, so that scrolling and selecting only copy pixels. */
function pictureOf(sheet, rowPane, columnPane, scale) {
  const { rows: { [rowPane]: rows }, columns: { [columnPane]: columns }, pictures } = sheet.loaded;
  if (!rows.length || !columns.length) return null;
  const key = String([rowPane, columnPane, scale]);
  if (!pictures.has(key)) {
    const pixels = sheet.box(spanning(rows, columns)).map((length) => Math.ceil(length * scale));
    const [x, y, width, height] = pixels;
    const canvas = element('canvas', { width, height });
    const context = canvas.getContext('2d', { alpha: false });
    fill(context, '#fff', [0, 0, width, height]);
    context.setTransform(scale, 0, 0, scale, -x, -y);
    paintEmptyCells(context, sheet, rows, columns);
    paintCells(context, sheet, spanning(rows, columns));
    pictures.set(key, { canvas, box: pixels.map((length) => length / scale) });
  }
  return pictures.get(key);
}

function paintEmptyCells(context, sheet, rows, columns) {
  const [x, y, width, height] = sheet.box(spanning(rows, columns));
  fill(context, '#fff', [x, y, width, height]);
  if (!sheet.gridlines) return;
  for (const row of rows) fill(context, GRIDLINE, [x, sheet.rows.offsets[row + 1] - 1, width, 1]);
  for (const c of columns) fill(context, GRIDLINE, [sheet.columns.offsets[c + 1] - 1, y, 1, height]);
}

function paintCells(context, sheet, shown) {
  const mergeAt = new Map();
  for (const merge of sheet.merges) {
    if (!overlaps(merge, [shown[0], 0, shown[2], Infinity])) continue;
    fill(context, '#fff', withoutGridlines(sheet.box(merge)));
    for (let row = Math.max(merge[0], shown[0]); row < Math.min(merge[2], shown[2]); row++) {
      for (let column = merge[1]; column < merge[3]; column++) mergeAt.set(place(row, column), merge);
    }
    mergeAt.set(place(merge[0], merge[1]), merge);
  }

  const [boxes, texts, borders] = [[], [], []];
  for (const cell of sheet.cells.values()) {
    const { row, column, style } = cell;
    const merge = mergeAt.get(place(row, column));
    const own = [row, column, row + 1, column + 1];
    const isCovered = merge && (merge[0] !== row || merge[1] !== column);
    const area = merge && !isCovered ? merge : own;
    const box = sheet.box(area);
    if (area[0] >= shown[2] || area[2] <= shown[0] || !box[2] || !box[3]) continue;
    SIDES.forEach((side, index) => {
      if (style[side] && (!merge || area[index] === merge[index])) borders.push([box, side, style[side]]);
    });
    if (isCovered) continue;
    const isFree = (other) =>
      !merge && !mergeAt.has(place(row, other)) && !sheet.cells.get(place(row, other))?.entered;
    const isShown = overlaps(area, shown);
    if (isShown) boxes.push([cell, box]);
    if (cell.text && (isShown || (style.overflows && isFree(column + (column < shown[1] ? 1 : -1))))) {
      texts.push(layOutText(context, sheet.columns, cell, box, isFree));
    }
  }

  for (const text of texts) if (text.spills) fill(context, '#fff', withoutGridlines(text.clip));
  for (const [{ style }, box] of boxes) if (style.fill) fill(context, style.fill, withGridlines(box));
  for (const text of texts) drawText(context, text);
  for (const border of borders) paintBorder(context, ...border);
  for (const [{ note }, box] of boxes) if (note) paintNoteMark(context, box);
  for (let column = shown[1]; sheet.filter && column < shown[3]; column++) {
    const box = sheet.filterButton(sheet.filter.area[0], column);
    if (box?.[2]) paintFilterButton(context, box, sheet.filter.tested.includes(column));
  }
}

/** Three bars that narrow like a funnel; white on green while the column hides rows. */
function paintFilterButton(context, [x, y, side], isInUse) {
  if (isInUse) fill(context, GREEN, [x, y, side, side]);
  [12, 8, 4].forEach((length, bar) => {
    const box = [9 - length / 2, 4 + 4 * bar, length, 2].map((part) => (part * side) / 18);
    fill(context, isInUse ? '#fff' : GREEN, [x + box[0], y + box[1], box[2], box[3]]);
  });
}

// A gridline is the last pixel of its cell, and a fill hides those on all four sides.
const withoutGridlines = ([x, y, width, height]) => [x, y, width - 1, height - 1];
const withGridlines = ([x, y, width, height]) => [x - 1, y - 1, width + 1, height + 1];

function paintBorder(context, [x, y, width, height], side, [style, colour]) {
  context.strokeStyle = colour;
  context.setLineDash(DASHES[style] ?? []);
  const edge = { top: y, bottom: y + height, left: x, right: x + width }[side];
  for (const [distance, thickness] of STROKES[style] ?? [[-1, 1]]) {
    const at = edge + distance + thickness / 2;
    const isLevel = side === 'top' || side === 'bottom';
    context.lineWidth = thickness;
    context.beginPath();
    context.moveTo(...(isLevel ? [x - 1, at] : [at, y - 1]));
    context.lineTo(...(isLevel ? [x + width, at] : [at, y + height]));
    context.stroke();
  }
}

function paintNoteMark(context, [x, y, width, height]) {
  const [size, right] = [Math.min(6, width, height), x + width - 1];
  context.fillStyle = '#000';
  context.beginPath();
  context.moveTo(right - size, y);
  context.lineTo(right, y);
  context.lineTo(right, y + size);
  context.fill();
}

function paintSelection(context, sheet, { area, cursor }) {
  context.strokeStyle = BLUE;
  if (String(area) !== String(cursor)) {
    const [x, y, width, height] = sheet.box(area);
    fill(context, '#0b57d01a', [x, y, width, height]);
    context.lineWidth = 1;
    context.strokeRect(x - 0.5, y - 0.5, width, height);
  }
  const [x, y, width, height] = sheet.box(cursor);
  context.lineWidth = 2;
  context.strokeRect(x - 1, y - 1, width + 1, height + 1);
}

/** Written for the column headers; `turn` swaps a box's two directions for the row headers. */
function paintHeaders(context, axis, other, label, [first, end], turn) {
  const depth = other.header;
  context.font = '11px Arial, sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const { from, to, shift, indices } of axis.panes()) {
    inside(context, turn([from, 0, to - from, depth]), () => {
      for (const index of indices) {
        const [start, size] = [axis.offsets[index] + shift, axis.size(index)];
        const [x, y, width, height] = turn([start, 0, size, depth]);
        fill(context, index >= first && index < end ? '#d3e3fd' : '#fff', [x, y, width, height]);
        fill(context, HEADER_LINE, turn([start + size - 1, 0, 1, depth]));
        if (height < 11 || context.measureText(label(index)).width > width - 1) continue;
        context.fillStyle = '#444746';
        context.fillText(label(index), x + width / 2, y + height / 2);
      }
    });
  }
  fill(context, HEADER_LINE, turn([0, depth - 1, Math.min(axis.viewport, axis.length), 1]));
  if (axis.frozen) {
    fill(context, HEADER_LINE, turn([axis.header + axis.offsets[axis.frozen] - 2, 0, 3, other.viewport]));
  }
}
