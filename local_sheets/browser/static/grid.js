// The cells on the screen: scrolling, loading what scrolls in, and the selection.

import { areaName, clamp, union } from './geometry.js';
import { $, post, showProblem } from './page.js';
import { paint } from './paint.js';
import { Sheet } from './sheet.js';

const scroller = $('#scroller');

export class Grid {
  /** @type {Sheet | null} */
  sheet = null;
  /** The selection runs from the cursor's cell to the far one, each [row, column]. */
  cursor = [0, 0];
  far = [0, 0];
  /** Pixels of the screen for each pixel of the sheet. */
  zoom = 1;
  onDraw = () => {};

  #wanted = null;
  #destination = null;
  #loading = false;
  #drawing = false;
  #leftAt = new Map();

  constructor() {
    scroller.addEventListener('scroll', () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(scroller);
  }

  get selection() {
    const cursor = this.sheet.areaAt(...this.cursor);
    return { cursor, area: this.sheet.withMerges(union(cursor, this.sheet.areaAt(...this.far))) };
  }

  /** Like Google, calls a whole merged cell by its full range. */
  get selectionName() {
    return areaName(this.selection.area);
  }

  show(id, revision) {
    this.#wanted = { id, revision };
    this.#load();
  }

  select(cursor, far = cursor) {
    const { rows, columns } = this.sheet;
    [this.cursor, this.far] = [cursor, far].map(([row, column]) =>
      [clamp(row, 0, rows.count - 1), clamp(column, 0, columns.count - 1)]);
    this.redraw();
  }

  /** Select an area and scroll to it, as soon as the tab has been loaded with its last change. */
  goTo(id, area) {
    this.#destination = { id, area };
  }

  reveal([row, column]) {
    const { rows, columns } = this.sheet;
    this.#measure(this.sheet);
    scroller.scrollTo(columns.scrollBarFor(column) * this.zoom, rows.scrollBarFor(row) * this.zoom);
  }

  /** The cell at the top left stays there. */
  zoomTo(zoom) {
    const scroll = this.#scroll;
    this.zoom = zoom;
    this.#scroll = scroll;
    this.redraw();
  }

  /** [x, y, width, height] of an area on the screen. */
  screenBox(area) {
    const [, , width, height] = this.sheet.box(area);
    const box = [this.sheet.columns.start(area[1]), this.sheet.rows.start(area[0]), width, height];
    return box.map((length) => length * this.zoom);
  }

  redraw() {
    if (this.#drawing || !this.sheet) return;
    this.#drawing = true;
    $('#grid').ariaBusy = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.#measure(this.sheet);
      paint($('canvas'), this.sheet, this.selection, this.zoom);
      this.onDraw();
      this.#load();
    });
  }

  /** The scroll bars' positions, as they would be at 100% zoom. */
  get #scroll() {
    return [scroller.scrollLeft / this.zoom, scroller.scrollTop / this.zoom];
  }

  set #scroll([left, top]) {
    const [width, height] = [this.sheet.columns, this.sheet.rows].map((axis) => axis.extent * this.zoom);
    $('#extent').style.cssText = `width: ${width}px; height: ${height}px`;
    scroller.scrollTo(left * this.zoom, top * this.zoom);
  }

  #measure({ rows, columns }, [left, top] = this.#scroll) {
    rows.viewport = scroller.clientHeight / this.zoom;
    columns.viewport = scroller.clientWidth / this.zoom;
    rows.scroll = Math.round(top * rows.gearing);
    columns.scroll = Math.round(left * columns.gearing);
  }

  /** One request at a time, so that fast scrolling asks only for where it has got to. */
  async #load() {
    if (this.#loading) return;
    const { id, revision } = this.#wanted;
    const isCurrent = this.sheet?.id === id && this.sheet.revision === revision;
    const isReady = isCurrent && this.sheet.complete;
    $('#grid').ariaBusy = !isReady || this.#drawing;
    if (isReady) return;
    this.#loading = true;
    try {
      if (isCurrent) await this.sheet.load();
      else await this.#replaceSheet(id, revision);
      this.redraw();
    } catch (error) {
      showProblem(error);
    } finally {
      this.#loading = false;
    }
  }

  /** The old picture stays until the new one has arrived, so nothing flickers. */
  async #replaceSheet(id, revision) {
    const sheet = new Sheet(id, revision, await post('layout', { tab: id }));
    this.#measure(sheet, this.#positionIn(id).scroll);
    await sheet.load();
    const { scroll, cursor, far } = this.#positionIn(id);
    this.sheet = sheet;
    this.#scroll = scroll;
    this.select(cursor, far);
    if (this.#destination?.id !== id) return;
    const [top, left, bottom, right] = this.#destination.area;
    this.#destination = null;
    this.select([top, left], [bottom - 1, right - 1]);
    this.reveal(this.cursor);
  }

  /** Each tab keeps its own scrolling and selection. */
  #positionIn(id) {
    const { cursor, far } = this;
    this.#leftAt.set(this.sheet?.id, { scroll: this.#scroll, cursor, far });
    return this.#leftAt.get(id) ?? { scroll: [0, 0], cursor: [0, 0], far: [0, 0] };
  }
}
