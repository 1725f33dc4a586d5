/** Tables: mapping one, placing new rows on a result, and removing a result. */

function menuMapTable() {
  showSidebar_('MapTable', 'Map this table');
}

function menuPlaceRows() {
  showSidebar_('PlaceRows', 'Place new rows');
}

function menuRemoveResult() {
  const source = { tab_id: getSelection().tab_id };
  const found = runFromMenu_('Finding the result…', () =>
    runJob_('remove', { ...source, dry_run: true }),
  );
  if (!found) return;
  const ui = SpreadsheetApp.getUi();
  const titles = (found.tabs ?? []).map(({ title }) => title).join('\n');
  const question = `Delete these tabs, with anything that you added to them?\n\n${titles}`;
  if (ui.alert('Remove this result', question, ui.ButtonSet.YES_NO) !== ui.Button.YES) return;
  runFromMenu_('Removing…', () => runJob_('remove', source));
}

/** A sidebar keeps this, since the active tab changes once there is a result. */
function getSelection() {
  const spreadsheet = SpreadsheetApp.getActive();
  const tab = spreadsheet.getActiveSheet();
  return {
    tab_id: tab.getSheetId(),
    title: tab.getName(),
    range: spreadsheet.getActiveRange()?.getA1Notation(),
  };
}

/** @param {object} options */
function inspectTable(options) {
  return runJob_('inspect', options);
}

/** @param {object} options */
function analyzeTable(options) {
  return runJob_('analyze', options);
}

/** @param {object} options */
function placeRows(options) {
  return runJob_('place', options);
}

function listResults() {
  return runJob_('results', {});
}
