/** Tables: mapping one, placing new rows on a result, and removing a result. */

function menuMapTable() {
  showSidebar_('MapTable', 'Map this table');
}

function menuPlaceRows() {
  showSidebar_('PlaceRows', 'Place new rows');
}

function menuSampleTable() {
  if (runFromMenu_('Adding a sample table…', () => runJob_('sample', {}))) menuMapTable();
}

function menuRemoveResult() {
  requirePermissions_();
  const source = { tab_id: getSelection().tab_id };
  const found = runFromMenu_('Finding the result…', () => ({
    ...postJob_(requiredConnection_(), 'remove', { ...source, dry_run: true }),
    message: 'Nothing is removed unless you choose Yes.', // This toast outlasts the question.
  }));
  if (!found) return;
  const ui = SpreadsheetApp.getUi();
  const titles = (found.tabs ?? []).map(({ title }) => title);
  const [tabs, them] = titles.length === 1 ? ['this tab', 'it'] : ['these tabs', 'them'];
  const question = `Delete ${tabs}, with anything that you added to ${them}?\n\n${titles.join('\n')}`;
  if (ui.alert('Remove this result', question, ui.ButtonSet.YES_NO) !== ui.Button.YES) return;
  runFromMenu_('Removing…', () => runJob_('remove', source));
}

/** A sidebar asks for this now and then, to follow the user to another tab. */
function getSelection() {
  const spreadsheet = SpreadsheetApp.getActive();
  const tab = spreadsheet.getActiveSheet();
  return {
    tab_id: tab.getSheetId(),
    title: tab.getName(),
    range: spreadsheet.getActiveRange()?.getA1Notation(),
  };
}

/**
 * It writes nothing, so it takes no lock and never stands in another job's way.
 * @param {object} options
 */
function prepareTable(options) {
  return replyOrProblem_(() => postJob_(requiredConnection_(), 'prepare', options));
}

/** @param {object} options */
function analyzeTable(options) {
  return replyOrProblem_(() => runJob_('analyze', options));
}

/** @param {object} options */
function placeRows(options) {
  return replyOrProblem_(() => runJob_('place', options));
}

/**
 * Of an error, Google hands a sidebar only the message. A refusal also names the options that
 * settle it, so it is returned instead.
 * @param {() => Reply} work
 */
function replyOrProblem_(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Error && 'problem' in error) return { problem: error.problem };
    throw error;
  }
}
