/** The colour map: Initialize, Train and Step, from the menu and from the Options sidebar. */

/**
 * @typedef {object} Options A missing one is left to the service.
 * @property {string} [shape]
 * @property {number} [rows]
 * @property {number} [columns]
 * @property {number} [layers]
 * @property {number} [seed]
 * @property {string} [recipe]
 * @property {number} [steps]
 * @property {boolean} [animate]
 * @property {boolean} [gif]
 */

function menuInitialize() {
  runFromMenu_('Making a map…', () => initializeMap(getOptions()));
}

function menuTrain() {
  // Only a sidebar can play a GIF.
  runFromMenu_('Training…', () => trainMap({ ...getOptions(), gif: undefined }));
}

function menuStep() {
  runFromMenu_('Taking one step…', () => stepMap({}));
}

function menuStepWithColour() {
  requirePermissions_();
  const ui = SpreadsheetApp.getUi();
  const answer = ui.prompt(
    'Step with my colour',
    'Type a colour for the map to learn, such as #ff8800.',
    ui.ButtonSet.OK_CANCEL,
  );
  if (answer.getSelectedButton() !== ui.Button.OK) return;
  runFromMenu_('Taking one step…', () => stepMap({ colour: answer.getResponseText() }));
}

function menuOptions() {
  showSidebar_('Options', 'Colour map options');
}

/** @param {Options} options */
function initializeMap({ shape, rows, columns, layers, seed, recipe }) {
  return runJob_('initialize', { shape, rows, columns, layers, seed, recipe });
}

/** @param {Options} options */
function trainMap({ steps, animate = true, gif }) {
  return runJob_('train', { steps, animate, gif });
}

/** @param {{colour?: string}} options */
function stepMap({ colour }) {
  return runJob_('step', { colour });
}

/** @returns {Options} */
function getOptions() {
  return JSON.parse(PropertiesService.getUserProperties().getProperty('colourMapOptions') ?? '{}');
}

/** @param {Options} options */
function saveOptions(options) {
  PropertiesService.getUserProperties().setProperty('colourMapOptions', JSON.stringify(options));
}
