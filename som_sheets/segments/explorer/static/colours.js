// The colour of a new segment, as revising/colours.py chooses it. Saving sends the page's colours.

const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** The first of the items with the greatest merits, which are compared in turn. */
function best(items, meritsOf) {
  const isAhead = (a, b) => a.merits.map((merit, at) => merit - b.merits[at]).find(Boolean) > 0;
  return items.map((item) => ({ item, merits: meritsOf(item) })).reduce((a, b) => (isAhead(b, a) ? b : a)).item;
}

function coloursBeside(part, parts) {
  const outside = new Set(data.edges.filter((unit, at) => !part.flags[unit] && part.flags[data.edges[at ^ 1]]));
  return parts.filter(({ colour, flags }) => colour && [...outside].some((unit) => flags[unit])).map(({ colour }) => colour);
}

function freeColour(beside, used) {
  const gap = (colour, others) => Math.min(data.clearGap, ...others.map((other) =>
    Math.sqrt(channelsOf(colour).reduce((sum, level, at) => sum + (level - channelsOf(other)[at]) ** 2, 0))));
  return best(data.palette, (it) =>
    [!beside.includes(it), -used.filter((other) => other === it).length, gap(it, beside), gap(it, used)]);
}

/** Gives one to each part that has none, or that has changed and now touches its own colour. */
function settleColours(parts, before) {
  const used = before.map(({ colour }) => colour);
  for (const part of parts.filter(({ key }) => !before.some((old) => old.key === key))) {
    const beside = coloursBeside(part, parts);
    if (!part.colour || beside.includes(part.colour)) used.push(part.colour = freeColour(beside, used));
  }
}
