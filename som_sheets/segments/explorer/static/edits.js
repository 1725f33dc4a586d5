// Edits to the segments, with undo. Steps and splits are looked up in what Python prepared.
// A grouping is {unitSegments, segments}, numbered from 1 by size, as a saved result would be.

const groupings = [];
let groupingAt = 0;

const segmentOf = (unit) => state.grouping.segments[state.grouping.unitSegments[unit] - 1];
const hasRoom = () => state.grouping.segments.length < data.mostSegments;
const canStandApart = (flags) => total(hits, flags) > 0 && total(hits, complement(flags)) > 0;
const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** `key` is the same for parts with the same rows. */
function partOf(flags, facts) {
  const key = allUnits.filter((unit) => flags[unit] && hits[unit]).join();
  return { rule: '', mentions: [], ...facts, flags, key, rows: total(hits, flags) };
}

function partsOf(unitSegments, facts) {
  return facts.map((each, at) => partOf(flagsWhere((unit) => unitSegments[unit] === at + 1), each));
}

function numbered(parts) {
  const segments = parts.map((part, at) => ({ ...part, id: at + 1 }));
  return { segments, unitSegments: Uint8Array.from(allUnits, (unit) => segments.find(({ flags }) => flags[unit]).id) };
}

const savedGrouping = numbered(partsOf(data.unitSegments, data.segments));
const stepParts = cached((step) => partsOf(step.unitSegments, step.names.map((name) => ({ name }))));
groupings.push(savedGrouping);

/** The first of the palette that is easy to tell from those in use, or else the easiest. */
function freeColour(used) {
  const gap = (colour) => Math.min(55, ...used.map((other) =>
    Math.hypot(...channelsOf(colour).map((level, at) => level - channelsOf(other)[at]))));
  const uses = (colour) => used.filter((other) => other === colour).length;
  return data.palette.reduce((a, b) => (gap(b) - uses(b) > gap(a) - uses(a) ? b : a));
}

const stepWith = (parts) => data.steps.find((step) =>
  stepParts(step).every(({ key }) => parts.some((part) => part.key === key)));

/** Saving is sure to keep only a step's names, and saved ones that make no comparison with others. */
function settleNames(parts) {
  const step = stepWith(parts);
  const lasting = step ? stepParts(step) : savedGrouping.segments.filter(({ compares }) => !compares);
  for (const part of parts.filter(({ isGiven }) => !isGiven)) {
    const same = lasting.find(({ key }) => key === part.key);
    Object.assign(part, { name: (same ?? part).name, isProvisional: !same });
  }
}

/** The same rows keep a name that the user gave. A colour goes to the part with most of its rows. */
function regroup(parts) {
  const earlier = groupings.slice(0, groupingAt + 1).reverse().flatMap(({ segments }) => segments);
  const known = [...earlier, ...data.steps.flatMap(stepParts)];
  const named = parts.toSorted((a, b) => b.rows - a.rows).map((part) => {
    const same = known.find(({ key }) => key === part.key) ?? part;
    const { name, isGiven, isProvisional } = !part.isGiven && (same.isGiven || part.isProvisional) ? same : part;
    return { ...same, name, isGiven, isProvisional, flags: part.flags, colour: null };
  });
  settleNames(named);
  for (const part of named.toSorted((a, b) => Boolean(a.isGiven) - Boolean(b.isGiven))) {
    const { name } = part;
    for (let n = 2; named.some((it) => it !== part && it.name === part.name); n++) part.name = `${name} (${n})`;
  }
  const claims = state.grouping.segments.flatMap((old) => {
    const rows = hits.map((count, unit) => count * old.flags[unit]);
    return named.map((part) => ({ old, part, shared: total(rows, part.flags) }));
  });
  const used = [];
  const heirless = new Set(state.grouping.segments);
  for (const { old, part, shared } of claims.sort((a, b) => b.shared - a.shared)) {
    if (shared && !part.colour && heirless.delete(old)) used.push(part.colour = old.colour);
  }
  for (const part of named.filter(({ colour }) => !colour)) {
    const before = earlier.find(({ key, colour }) => key === part.key && !used.includes(colour));
    used.push(part.colour = before?.colour ?? freeColour(used));
  }
  record(numbered(named));
}

function record(grouping) {
  groupings.splice(++groupingAt, Infinity, grouping);
  hideNotice();
  update({ grouping });
}

/** Undo is -1, and redo 1. */
function travel(step) {
  if (!groupings[groupingAt + step]) return;
  groupingAt += step;
  hideNotice();
  update({ grouping: groupings[groupingAt] });
}

function nextStep(direction) {
  const isBeyond = ({ names }) => (names.length - state.grouping.segments.length) * direction > 0;
  return direction > 0 ? data.steps.find(isBeyond) : data.steps.findLast(isBeyond);
}

function takeStep(step) {
  const ownBorders = !stepWith(state.grouping.segments);
  update({ selection: null });
  regroup(stepParts(step));
  if (ownBorders) showNotice('', 'This step replaced the borders that you made. Undo brings them back.');
}

function rename(segment, name) {
  const renamed = { ...segment, name, isGiven: true, isProvisional: false };
  record(numbered(state.grouping.segments.map((each) => (each.id === segment.id ? renamed : each))));
}

/** The units under the second child of the topmost node that divides their rows, or null. */
function halfOf(flags) {
  const { tree } = data;
  const childrenOf = (node) => tree.subarray(2 * (node - unitCount), 2 * (node - unitCount) + 2);
  const rows = new Int32Array(2 * unitCount - 1);
  for (let node = 0; node < rows.length; node++) {
    rows[node] = node < unitCount ? flags[node] * hits[node] : childrenOf(node).reduce((sum, it) => sum + rows[it], 0);
  }
  let node = rows.length - 1;
  while (node >= unitCount && !childrenOf(node).every((child) => rows[child])) {
    node = childrenOf(node).find((child) => rows[child]);
  }
  if (node < unitCount) return null;
  const half = new Uint8Array(unitCount);
  const below = [childrenOf(node)[1]];
  for (const each of below) {
    if (each < unitCount) half[each] = flags[each];
    else below.push(...childrenOf(each));
  }
  return half;
}

function split(segment) {
  const half = halfOf(segment.flags);
  const halves = [segment.flags.map((flag, unit) => flag - half[unit]), half]
    .sort((a, b) => total(hits, b) - total(hits, a))
    .map((flags, at) => partOf(flags, { name: `${segment.name} (${'ab'[at]})`, isProvisional: true }));
  regroup([...state.grouping.segments.filter((each) => each !== segment), ...halves]);
}

/** A segment that would be left without rows gives up its empty units too. */
function makeSegment(chosen, name) {
  const rests = state.grouping.segments.map((old) => partOf(
    old.flags.map((flag, unit) => flag && !chosen[unit]),
    { name: old.name, isGiven: old.isGiven, isProvisional: !old.isGiven, old },
  )).filter(({ rows }) => rows).map(({ old, ...rest }) => (rest.key === old.key ? { ...old, flags: rest.flags } : rest));
  const flags = flagsWhere((unit) => !rests.some((rest) => rest.flags[unit]));
  regroup([...rests, partOf(flags, { name, isProvisional: true })]);
  select(flags);
}
