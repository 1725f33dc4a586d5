/** The SOM menu, and what its items share. Names that end in _ are hidden from sidebars. */

const MENU_TITLE = 'SOM';

/** Builds the menu and nothing else: Google runs this before the user has granted any rights. */
function onOpen() {
  SpreadsheetApp.getUi()
    .createMenu(MENU_TITLE)
    .addItem('Initialize', 'menuInitialize')
    .addItem('Train', 'menuTrain')
    .addItem('Step', 'menuStep')
    .addItem('Step with my colour…', 'menuStepWithColour')
    .addItem('Options…', 'menuOptions')
    .addSeparator()
    .addItem('Map this table…', 'menuMapTable')
    .addItem('Explore…', 'menuExplore')
    .addItem('Place new rows…', 'menuPlaceRows')
    .addItem('Palette from image…', 'menuPalette')
    .addItem('Remove this result…', 'menuRemoveResult')
    .addSeparator()
    .addItem('Connect to service…', 'menuConnect')
    .addToUi();
}

function onInstall() {
  onOpen();
}

function menuConnect() {
  showSidebar_('Connect', 'Connect to service');
}

/** Ends the run with Google's consent prompt if the user left a permission unticked. */
function requirePermissions_() {
  ScriptApp.requireAllScopes(ScriptApp.AuthMode.FULL);
}

/**
 * Runs a job for a menu item: a toast while it works, then its outcome as a toast or an alert.
 * Ask any question before this, because a dialog drops the job's lock.
 * @param {string} busyText
 * @param {() => Reply} work
 * @returns {Reply | undefined} Nothing after an error.
 */
function runFromMenu_(busyText, work) {
  requirePermissions_();
  const spreadsheet = SpreadsheetApp.getActive();
  spreadsheet.toast(busyText, MENU_TITLE, -1);
  try {
    const reply = work();
    const { message, notices = [] } = reply;
    spreadsheet.toast([message, ...notices].join(' '), MENU_TITLE, notices.length ? 20 : 8);
    return reply;
  } catch (error) {
    // The busy toast stays until another takes its place.
    if (error instanceof OtherJobError) {
      spreadsheet.toast('The earlier job is still running.', MENU_TITLE, 5);
    } else {
      spreadsheet.toast('Stopped.', MENU_TITLE, 1);
    }
    const ui = SpreadsheetApp.getUi();
    ui.alert(MENU_TITLE, messageOf_(error), ui.ButtonSet.OK);
    return undefined;
  }
}

/**
 * @param {string} file An HTML file's name, without the extension.
 * @param {string} title
 */
function showSidebar_(file, title) {
  requirePermissions_();
  const page = HtmlService.createTemplateFromFile(file).evaluate().setTitle(title);
  SpreadsheetApp.getUi().showSidebar(page);
}

/**
 * Lets one HTML file take in another.
 * @param {string} file
 */
function include_(file) {
  return HtmlService.createHtmlOutputFromFile(file).getContent();
}

/** @param {unknown} error */
function messageOf_(error) {
  return error instanceof Error ? error.message : String(error);
}
