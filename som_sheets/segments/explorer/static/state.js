// What the user has chosen. Each view redraws when a part that it depends on changes.

const state = {
  grouping: null, // see edits.js
  selection: null, // a flag for each unit, or null
  colouring: null, // see colourings.js
  customer: null, // {row, similar}
  pointed: -1, // a unit
  lasso: null, // points on the map
  tool: 'lasso',
  renaming: 0, // a segment's id
  isListing: false,
  size: null, // see layout.js
};
const views = [];

function watch(parts, draw) {
  views.push({ parts, draw });
}

function update(changes) {
  const changed = Object.keys(changes).filter((part) => state[part] !== changes[part]);
  Object.assign(state, changes);
  for (const { parts, draw } of views) {
    if (parts.some((part) => changed.includes(part))) draw();
  }
}

/** Remembers the answer for each object that it is asked about. */
function cached(compute) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

/** Flags are never changed once they are in use, so what follows from them can be cached. */
const flagsWhere = (holds) => Uint8Array.from(allUnits, holds);

function select(flags) {
  update({ selection: flags?.includes(1) ? flags : null, customer: null });
}
