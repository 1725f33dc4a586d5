// Making edits last, and taking rows away: through the dialog's frame, or else as downloads.

const EDITS_FILE = 'segment-edits.json';
const isInDialog = window.name === 'som-sheets-dialog'; // as Explorer.html names its frame
let downloadedEdits = null;
let isWorking = false;

/** Asks the dialog's frame, which calls the spreadsheet's script. */
function ask(wish, options) {
  const { port1, port2 } = new MessageChannel();
  parent.postMessage({ wish, options }, '*', [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data: { value, error } }) => (error ? reject(new Error(error)) : resolve(value));
  });
}

/** As `revise` takes them. Python names the segments that the user did not. */
function editsOf({ unitSegments, segments }) {
  return {
    unit_segments: [...unitSegments],
    names: segments.map(({ name, isGiven }) => (isGiven ? name : null)),
    colours: segments.map(({ colour }) => colour),
  };
}

const editsText = cached((grouping) => JSON.stringify(editsOf(grouping)));
const hasEdits = () => editsText(state.grouping) !== editsText(savedGrouping);

async function whileWorking(text, work, afterFailure = '') {
  const focused = document.activeElement;
  const lock = (isOn) => {
    isWorking = isOn;
    document.body.ariaBusy = String(isOn);
    for (const part of document.querySelectorAll('header, nav, main, aside, section')) part.inert = isOn;
  };
  lock(true);
  showNotice('', text);
  try {
    await work();
  } catch (error) {
    showNotice('error', `${error.message} ${afterFailure}`.trim());
  }
  lock(false);
  focused.focus();
}

function save() {
  if (isInDialog) {
    const options = { edits: editsOf(state.grouping), colouring: state.colouring.title };
    return whileWorking('Saving as a new result…', () => ask('revise', options), 'Your edits are still here.');
  }
  download(EDITS_FILE, 'application/json', [JSON.stringify({ map_id: data.mapId, ...editsOf(state.grouping) })]);
  downloadedEdits = editsText(state.grouping);
  return showNotice('', 'To make a new result with these edits, give the downloaded file to this command, with your result’s xlsx or spreadsheet:',
    element('code', {}, `som-sheets revise RESULT --edits ${EDITS_FILE}`));
}

/** `choice` is one of the alternatives that an earlier refusal offered. */
function makeTab(choice = {}) {
  const units = allUnits.filter((unit) => state.selection?.[unit] ?? true);
  whileWorking('Making the tab…', async () => {
    const { message, isRefusal, alternatives } = await ask('extract', { ...choice, units, title: selectionName() });
    const offers = (alternatives ?? []).map(({ label, options }) =>
      element('button.offer', { onclick: () => makeTab(options) }, label));
    showNotice(isRefusal ? 'error' : '', message, ...offers);
  });
}

function offerTab() {
  if (!hasEdits()) return makeTab();
  showNotice('', 'Your edits are not saved, so the tab would have the old segments and names. Save first to get the new ones.',
    element('button.offer', { onclick: () => makeTab() }, 'Make it with the old segments'));
  return $('#notice .offer').focus();
}

/** Short enough for the script to keep: each run of units is a segment's letter and a count. */
function draftOf({ unitSegments, segments }) {
  const letters = Array.from(unitSegments, (id) => String.fromCharCode(64 + id)).join('');
  return {
    runs: letters.replace(/(.)\1+/g, (run, letter) => letter + run.length),
    names: segments.map(({ name, isGiven }) => [isGiven || name.length <= 60 ? name : `${name.slice(0, 59).replace(/ \S*$/, '')}…`, Boolean(isGiven)]),
    colours: segments.map(({ colour }) => colour),
  };
}

function restore({ runs, names, colours }) {
  const letters = runs.replace(/(\D)(\d+)/g, (_, letter, count) => letter.repeat(count));
  if (letters.length !== unitCount) return;
  const facts = names.map(([name, isGiven], at) => ({ name, isGiven, isProvisional: !isGiven, colour: colours[at] }));
  regroup(partsOf(Array.from(letters, (letter) => letter.charCodeAt(0) - 64), facts));
  showNotice('', 'Your unsaved edits are back. Undo sets them aside.');
}

/** A dialog cannot stop its own closing, so each edit is handed over as it is made. */
async function resume() {
  if (!isInDialog) return;
  const { draft, message, colouring } = await ask('resume');
  update({ colouring: colourings.find(({ title }) => title === colouring) ?? bySegment });
  if (draft) restore(draft);
  if (message) showNotice('', message);
  watch(['grouping'], () => ask('keep', hasEdits() ? draftOf(state.grouping) : null).catch(() =>
    showNotice('error', 'These edits will be lost if you close the explorer without saving.')));
}

function startSaving() {
  $('#save').textContent = isInDialog ? 'Save as new result' : 'Keep edits…';
  $('#export').textContent = isInDialog ? 'Make a tab' : 'Download CSV';
  onPress('#save', save);
  onPress('#export', isInDialog ? offerTab : downloadCsv);
  onPress('#undo', () => travel(-1));
  onPress('#redo', () => travel(1));
  watch(['grouping', 'selection'], () => {
    enable('#undo', groupingAt > 0);
    enable('#redo', groupingAt < groupings.length - 1);
    enable('#save', hasEdits());
    enable('#export', total(hits, state.selection ?? EVERYWHERE));
  });
  addEventListener('beforeunload', (event) => {
    if (!isInDialog && hasEdits() && downloadedEdits !== editsText(state.grouping)) event.preventDefault();
  });
}
