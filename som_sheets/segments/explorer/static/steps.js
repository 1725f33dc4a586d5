// One segment more or fewer, from those that there are, as `Regrouper` in regrouping.py steps.

const axisCount = data.points.length / unitCount;

const centreOf = cached((flags) => {
  const [centre, rows] = [new Float64Array(axisCount), total(hits, flags)];
  for (const unit of allUnits.filter((each) => flags[each])) {
    for (let axis = 0; axis < axisCount; axis++) centre[axis] += (hits[unit] * data.points[unit * axisCount + axis]) / rows;
  }
  return { centre, rows };
});

/** Ward's criterion: the fall in the sum of squares from parting two sets of units. */
function gainOf(first, second) {
  const [a, b] = [centreOf(first), centreOf(second)];
  return (a.centre.reduce((sum, it, axis) => sum + (it - b.centre[axis]) ** 2, 0) * a.rows * b.rows) / (a.rows + b.rows);
}

const groupsIn = cached((flags) => [...new Set(data.groups.filter((_, unit) => flags[unit] && hits[unit]))]);

function finer(segments) {
  const chosen = best(segments.filter(canSplit), ({ flags }) => [groupsIn(flags).length > 1, gainOf(...halvesOf(flags))]);
  return withSplit(chosen);
}

function coarser(segments) {
  const pairs = segments.flatMap((first, at) => segments.slice(at + 1).map((second) => [first, second]));
  return withMerged(best(pairs, ([a, b]) =>
    [groupsIn(a.flags).some((group) => groupsIn(b.flags).includes(group)), -gainOf(a.flags, b.flags)]));
}

function canStep(direction) {
  const { segments } = state.grouping;
  return direction > 0 ? hasRoom() && segments.some(canSplit) : segments.length > 2;
}

/** A step that follows its opposite takes that back, so that trying other counts loses nothing. */
function takeStep(direction) {
  const { segments, lastStep } = state.grouping;
  update({ selection: null });
  if (lastStep?.direction === -direction) {
    const { from } = lastStep;
    regroup(from.segments.map((old) => segments.find(({ key }) => key === old.key) ?? old), from.lastStep);
  } else {
    regroup(direction > 0 ? finer(segments) : coarser(segments), { direction, from: state.grouping });
  }
}
