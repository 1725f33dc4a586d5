// Where rows, columns and merges lie. An area is [top, left, bottom, right], ends excluded.

const MAX_SCROLL_PIXELS = 8_000_000; // Browsers cannot lay out much more than this at 200% zoom.

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The rows or the columns of a tab, as they are scrolled on the screen. */
export class Axis {
  scroll = 0;
  viewport = 0;

  constructor(runs, frozen, header) {
    this.count = runs.reduce((sum, [count]) => sum + count, 0);
    this.frozen = frozen;
    this.header = header;
    this.offsets = new Float64Array(this.count + 1);
    let index = 0;
    for (const [count, size] of runs) {
      for (let n = 0; n < count; n++, index++) this.offsets[index + 1] = this.offsets[index] + size;
    }
    this.length = header + this.offsets[this.count];
    this.extent = Math.min(this.length, MAX_SCROLL_PIXELS);
  }

  /** Pixels of the sheet for each pixel of the scroll bar. */
  get gearing() {
    if (this.extent === this.length) return 1;
    return (this.length - this.viewport) / (this.extent - this.viewport);
  }

  size(index) {
    return this.offsets[index + 1] - this.offsets[index];
  }

  /** The screen position at which an index starts. */
  start(index) {
    return this.header + this.offsets[index] - (index < this.frozen ? 0 : this.scroll);
  }

  /** The index under a screen position. */
  at(position) {
    const offset = position - this.header;
    return this.find(offset < this.offsets[this.frozen] ? offset : offset + this.scroll);
  }

  /** The frozen part, if any, and the scrolled part: their screen limits, shift and indices. */
  panes(margin = 0) {
    const split = this.offsets[this.frozen];
    const end = this.viewport - this.header;
    const pane = (from, to, scroll, extra) => ({
      from: this.header + from,
      to: this.header + to,
      shift: this.header - scroll,
      indices: this.#shown(Math.max(from, from + scroll - extra), to + scroll + extra),
    });
    const scrolled = pane(split, Math.max(split, end), this.scroll, margin);
    return this.frozen ? [pane(0, Math.min(split, end), 0, 0), scrolled] : [scrolled];
  }

  /** The next index in a direction that is not hidden, or the same one at the edge. */
  step(index, direction) {
    for (let next = index + direction; direction && next >= 0 && next < this.count; next += direction) {
      if (this.size(next)) return next;
    }
    return index;
  }

  /** The scroll bar's position that brings an index into view. */
  scrollBarFor(index) {
    const least = this.header + this.offsets[index + 1] - this.viewport;
    const most = this.offsets[index] - this.offsets[this.frozen];
    const scroll = index < this.frozen ? this.scroll : Math.min(Math.max(this.scroll, least), most);
    return scroll / this.gearing;
  }

  #shown(from, to) {
    const indices = [];
    for (let index = this.find(from); index < this.count && this.offsets[index] < to; index++) {
      if (this.size(index)) indices.push(index);
    }
    return indices;
  }

  /** The index at a distance from the first. */
  find(offset) {
    let [low, high] = [0, this.count - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.offsets[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** One number for a cell, to look it up by. */
export const place = (row, column) => row * 20_000 + column;

export const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

export const union = (a, b) => a.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, b[side]));

export function columnName(column) {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnName(Math.floor(column / 26) - 1) + letter;
}

export function areaName([top, left, bottom, right]) {
  const [first, last] = [columnName(left) + (top + 1), columnName(right - 1) + bottom];
  return first === last ? first : `${first}:${last}`;
}

/** "B3" gives [2, 1]; anything else gives null. */
export function parseCell(name) {
  const match = /^([A-Z]{1,3})([1-9]\d*)$/.exec(name.trim().toUpperCase());
  if (!match) return null;
  const column = [...match[1]].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return [Number(match[2]) - 1, column - 1];
}
