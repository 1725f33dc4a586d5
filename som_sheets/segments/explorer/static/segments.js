// The list of segments, and the buttons that edit them.

const MOST_NAME_LENGTH = 100;

function pickSegment({ flags }, adds) {
  const { selection } = state;
  const isIn = selection && flags.every((flag, unit) => !flag || selection[unit]);
  if (adds && selection) select(flagsWhere((unit) => (flags[unit] ? !isIn : selection[unit])));
  else select(isIn && pickedSegments().length === 1 ? null : flags);
}

/** The segments that make up the selection exactly, or none. */
function pickedSegments() {
  const { selection, grouping } = state;
  if (!selection) return [];
  const touched = grouping.segments.filter(({ flags }) => total(selection, flags));
  const isWhole = ({ flags }) => flags.every((flag, unit) => !flag || selection[unit]);
  return touched.every(isWhole) ? touched : [];
}

function nameField(segment) {
  const field = element('input', { value: segment.name, ariaLabel: 'Segment name', dir: 'auto', maxLength: MOST_NAME_LENGTH });
  const finish = (keeps, byKey) => {
    if (state.renaming !== segment.id) return;
    const name = field.value.trim().replace(/\s+/g, ' ');
    const isTaken = state.grouping.segments.some((other) =>
      other !== segment && other.name.toLowerCase() === name.toLowerCase());
    if (keeps && isTaken) showNotice('error', 'Another segment has that name.');
    if (keeps && isTaken && byKey) return;
    update({ renaming: 0 });
    if (keeps && !isTaken && name && name !== segment.name) rename(segment, name);
  };
  field.onkeydown = (event) => {
    if (event.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    finish(event.key === 'Enter', true);
  };
  field.onblur = () => finish(true, false);
  return field;
}

function segmentFigure(flags) {
  const figure = (name, title, text) =>
    element('span.figure', { title }, element('bdi.cut', {}, name), element('b', {}, text));
  if (outcome) return figure(outcome.name, outcome.title, formatted(meanOf(outcome, flags), outcome.format));
  return data.spend && figure('Spend', 'Share of all spend', percent(spendShare(flags)));
}

function segmentItem(segment, isPicked) {
  const { id, name, colour, rows, flags } = segment;
  const isRenamed = state.renaming === id;
  const parts = [
    badge(segment),
    isRenamed ? nameField(segment) : sheetText(`span.name.${segment.isProvisional ? 'provisional' : ''}`, name),
    element('span.bar', { style: `--colour: ${colour}; --share: ${(100 * rows) / rowCount}%` }),
    element('small', {}, element('span', {}, `${whole(rows)} · ${percent(rows / rowCount)}`),
      segmentFigure(flags)),
  ];
  if (segment.isProvisional && !isRenamed) parts[1].title = 'It is named when you save, unless you rename it.';
  return element('li', {}, isRenamed ? element('div.segment', {}, ...parts) : element('button.plain.segment', {
    ariaPressed: String(isPicked),
    onclick: (event) => pickSegment(segment, event.shiftKey || event.ctrlKey || event.metaKey),
    onkeydown: ({ key }) => { if (key === 'F2') update({ renaming: id }); },
  }, ...parts));
}

function drawSegments() {
  const { segments } = state.grouping;
  const picked = pickedSegments();
  const count = counted(segments.length, 'segment');
  if ($('#count').textContent !== count) $('#count').textContent = count;
  refill($('#segment-list'), ...segments.map((each) => segmentItem(each, picked.includes(each))));
  $('#segment-list input')?.focus();
  $('#segment-list input')?.select();
  enable('#fewer', canStep(-1));
  enable('#more', canStep(1));
  enable('#rename', picked.length === 1);
  enable('#split', picked.length === 1 && hasRoom() && canSplit(picked[0]));
  enable('#merge', picked.length > 1 && picked.length < segments.length);
  enable('#carve', !picked.length && state.selection && hasRoom() && canStandApart(state.selection));
}

function startSegments() {
  watch(['grouping', 'selection', 'renaming'], drawSegments);
  moveByArrows($('#segment-list'));
  onPress('#fewer', () => takeStep(-1));
  onPress('#more', () => takeStep(1));
  onPress('#rename', () => update({ renaming: pickedSegments()[0].id }));
  onPress('#split', () => regroup(withSplit(pickedSegments()[0])));
  onPress('#merge', () => regroupAndSelectLast(withMerged(pickedSegments())));
  onPress('#carve', () => {
    regroupAndSelectLast(withSegment(state.selection, 'New segment'));
    update({ renaming: segmentOf(state.selection.indexOf(1)).id });
  });
}
