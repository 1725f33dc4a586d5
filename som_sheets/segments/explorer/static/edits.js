// Edits to the segments, with undo. Splits, and the names of steps, are looked up in what Python prepared.
// A grouping is {unitSegments, segments}, numbered from 1 by size, as a saved result would be.

const groupings = [];
let groupingAt = 0;

const segmentOf = (unit) => state.grouping.segments[state.grouping.unitSegments[unit] - 1];
const canSplit = ({ flags }) => allUnits.filter((unit) => flags[unit] && hits[unit]).length > 1;
const hasRoom = () => state.grouping.segments.length < data.mostSegments;
const canStandApart = (flags) => total(hits, flags) > 0 && total(hits, complement(flags)) > 0;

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

/** The same rows keep a name that the user gave, and get back a colour that they had. */
function regroup(parts, lastStep) {
  const earlier = groupings.slice(0, groupingAt + 1).reverse().flatMap(({ segments }) => segments);
  const known = [...earlier, ...data.steps.flatMap(stepParts)];
  const named = parts.toSorted((a, b) => b.rows - a.rows).map((part) => {
    const same = known.find(({ key }) => key === part.key) ?? part;
    const { name, isGiven, isProvisional } = !part.isGiven && (same.isGiven || part.isProvisional) ? same : part;
    return { ...same, name, isGiven, isProvisional, flags: part.flags, colour: part.colour };
  });
  settleNames(named);
  for (const part of named.toSorted((a, b) => Boolean(a.isGiven) - Boolean(b.isGiven))) {
    const { name } = part;
    for (let n = 2; named.some((it) => it !== part && it.name === part.name); n++) part.name = `${name} (${n})`;
  }
  const isFree = (colour) => !named.some((part) => part.colour === colour);
  for (const part of named) part.colour ??= earlier.find(({ key, colour }) => key === part.key && isFree(colour))?.colour;
  settleColours(named, state.grouping.segments);
  record({ ...numbered(named), lastStep });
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

function rename(segment, name) {
  const renamed = { ...segment, name, isGiven: true, isProvisional: false };
  const { segments, lastStep } = state.grouping;
  record({ ...numbered(segments.map((each) => (each.id === segment.id ? renamed : each))), lastStep });
}

/** The topmost node that divides their rows parts them. The larger half comes first. */
const halvesOf = cached((flags) => {
  const { tree } = data;
  const childrenOf = (node) => tree.subarray(2 * (node - unitCount), 2 * (node - unitCount) + 2);
  const rows = new Int32Array(2 * unitCount - 1);
  for (let node = 0; node < rows.length; node++) {
    rows[node] = node < unitCount ? flags[node] * hits[node] : childrenOf(node).reduce((sum, it) => sum + rows[it], 0);
  }
  let node = rows.length - 1;
  while (!childrenOf(node).every((child) => rows[child])) {
    node = childrenOf(node).find((child) => rows[child]);
  }
  const half = new Uint8Array(unitCount);
  const below = [childrenOf(node)[1]];
  for (const each of below) {
    if (each < unitCount) half[each] = flags[each];
    else below.push(...childrenOf(each));
  }
  return [flags.map((flag, unit) => flag - half[unit]), half].sort((a, b) => total(hits, b) - total(hits, a));
});

/** The larger half keeps the colour. */
function withSplit(segment) {
  const halves = halvesOf(segment.flags).map((flags, at) =>
    partOf(flags, { name: `${segment.name} (${'ab'[at]})`, isProvisional: true, colour: at ? null : segment.colour }));
  return state.grouping.segments.flatMap((each) => (each === segment ? halves : [each]));
}

function withMerged(segments) {
  const flags = flagsWhere((unit) => segments.some((each) => each.flags[unit]));
  return withSegment(flags, segments.map(({ name }) => name).join(' + '));
}

/**
 * The new segment comes last. One that would be left without rows gives up its empty units too,
 * and the largest such hands on its colour.
 */
function withSegment(chosen, name) {
  const parts = state.grouping.segments.map((old) => {
    const { name: own, isGiven, colour } = old;
    const rest = partOf(old.flags.map((flag, unit) => flag && !chosen[unit]), { name: own, isGiven, isProvisional: !isGiven, colour });
    return rest.key === old.key ? { ...old, flags: rest.flags } : rest;
  });
  const rests = parts.filter(({ rows }) => rows);
  const flags = flagsWhere((unit) => !rests.some((rest) => rest.flags[unit]));
  return [...rests, partOf(flags, { name, isProvisional: true, colour: parts.find(({ rows }) => !rows)?.colour })];
}

function regroupAndSelectLast(parts) {
  regroup(parts);
  select(parts.at(-1).flags);
}
