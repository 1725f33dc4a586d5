// One tab as far as the page knows it: its whole layout, and the cells in and near the window.

import { Axis, overlaps, place, union } from './geometry.js';
import { post } from './page.js';

const HEADER_HEIGHT = 24;
const FILTER_BUTTON = 18;
const MARGIN_PIXELS = 400;

export class Sheet {
  /** @type {Map<number, {row, column, text, style, entered, note}>} */
  cells = new Map();
  /** For each pane the loaded indices, and the pictures that have been painted of them. */
  loaded = { rows: [], columns: [], pictures: new Map() };

  constructor(id, revision, layout) {
    Object.assign(this, { id, revision, gridlines: layout.gridlines, merges: layout.merges });
    /** @type {{area: number[], tested: number[]} | null} */
    this.filter = layout.filter;
    this.rows = new Axis(layout.rows, layout.frozenRows, HEADER_HEIGHT);
    const headerWidth = Math.max(46, 14 + 7 * String(this.rows.count).length);
    this.columns = new Axis(layout.columns, layout.frozenColumns, headerWidth);
  }

  /** Whether all that is on the screen, or about to be, has been loaded. */
  get complete() {
    return ['rows', 'columns'].every((axis) => {
      const loaded = new Set(this.loaded[axis].flat());
      return this.#indices(axis, MARGIN_PIXELS / 3).flat().every((index) => loaded.has(index));
    });
  }

  async load() {
    const [rows, columns] = ['rows', 'columns'].map((axis) => this.#indices(axis, MARGIN_PIXELS));
    const asked = { tab: this.id, rows: rows.flat(), columns: columns.flat() };
    const { cells, styles } = await post('cells', asked);
    this.cells = new Map(cells.map(([row, column, text, style, entered, note]) =>
      [place(row, column), { row, column, text, style: styles[style], entered, note }]));
    this.loaded = { rows, columns, pictures: new Map() };
  }

  /** The merge that a cell lies in, or the cell alone. */
  areaAt(row, column) {
    const cell = [row, column, row + 1, column + 1];
    return this.merges.find((merge) => overlaps(merge, cell)) ?? cell;
  }

  /** The least area that holds this one and cuts no merge. */
  withMerges(area) {
    const grown = this.merges.filter((merge) => overlaps(merge, area)).reduce(union, area);
    return grown.every((edge, side) => edge === area[side]) ? area : this.withMerges(grown);
  }

  cellAt(row, column) {
    const [top, left] = this.areaAt(row, column);
    return this.cells.get(place(top, left));
  }

  /** [x, y, width, height] of an area, measured from A1 without scrolling. */
  box([top, left, bottom, right]) {
    const [xs, ys] = [this.columns.offsets, this.rows.offsets];
    return [xs[left], ys[top], xs[right] - xs[left], ys[bottom] - ys[top]];
  }

  /** The box of the filter's button in a cell, if it has one. */
  filterButton(row, column) {
    if (row !== this.filter?.area[0] || !this.isFiltered(column)) return null;
    const [x, y, width, height] = this.box(this.areaAt(row, column));
    const side = Math.min(FILTER_BUTTON, width, height);
    const spare = height - side; // In a tall header it sits low, clear of the text.
    return [x + width - side - 1, y + Math.max(Math.floor(spare / 2), spare - 5), side, side];
  }

  isFiltered(column) {
    return Boolean(this.filter) && column >= this.filter.area[1] && column < this.filter.area[3];
  }

  #indices(axis, margin) {
    return this[axis].panes(margin).map((pane) => pane.indices);
  }
}
