/** The SOM menu, and what its items share. Names that end in _ are hidden from sidebars. */

const MENU_TITLE = 'SOM';

/**
 * Builds the menu and nothing else. Google runs this before the user has granted any rights, and
 * for an add-on in AuthMode.NONE, where properties and the spreadsheet are out of reach too.
 */
function onOpen() {
  const ui = SpreadsheetApp.getUi();
  const menu = INSTALLATION.isAddOn ? ui.createAddonMenu() : ui.createMenu(MENU_TITLE);
  menuGroups_().forEach((group, number) => {
    if (number) menu.addSeparator();
    for (const [label, name] of group) menu.addItem(label, name);
  });
  menu.addToUi();
}

function onInstall() {
  onOpen();
}

/** Labels and functions: the colour map, tables, pictures, tidying up, then set-up and help. */
function menuGroups_() {
  return [
    [
      ['Initialize', 'menuInitialize'],
      ['Train', 'menuTrain'],
      ['Step', 'menuStep'],
      ['Step with my colour…', 'menuStepWithColour'],
      ['Options…', 'menuOptions'],
    ],
    [
      ['Map this table…', 'menuMapTable'],
      ['Explore…', 'menuExplore'],
      ['Place new rows…', 'menuPlaceRows'],
      ['Try a sample table', 'menuSampleTable'],
    ],
    [['Palette from image…', 'menuPalette']],
    [['Remove this result…', 'menuRemoveResult']],
    [
      ...(INSTALLATION.isAddOn ? [] : [['Connect to service…', 'menuConnect']]),
      ['Check this spreadsheet…', 'menuCheck'],
      // Google ends an add-on's menu with a Help item of its own.
      [INSTALLATION.isAddOn ? 'Quick guide' : 'Help', 'menuHelp'],
    ],
  ];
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
    alert_(messageOf_(error));
    return undefined;
  }
}

/** @param {string} text */
function alert_(text) {
  const ui = SpreadsheetApp.getUi();
  ui.alert(MENU_TITLE, text, ui.ButtonSet.OK);
}

/**
 * @param {string} title
 * @param {string} question
 * @returns {string | undefined} What was typed, or nothing unless the user chose OK.
 */
function prompt_(title, question) {
  const ui = SpreadsheetApp.getUi();
  const answer = ui.prompt(title, question, ui.ButtonSet.OK_CANCEL);
  return answer.getSelectedButton() === ui.Button.OK ? answer.getResponseText() : undefined;
}

/** @param {unknown} error */
function messageOf_(error) {
  return error instanceof Error ? error.message : String(error);
}
