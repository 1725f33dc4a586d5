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
 * @property {boolean} [gif] Only a sidebar can play one.
 * @property {string} [colour]
 */

function menuInitialize() {
  runFromMenu_('Making a map…', () => initializeMap(getOptions()));
}

function menuTrain() {
  runFromMenu_('Training…', () => {
    const { steps, animate = true, ...options } = getOptions();
    return learnFromMenu_('train', { steps, animate }, options);
  });
}

function menuStep() {
  runFromMenu_('Taking one step…', () => learnFromMenu_('step', {}, getOptions()));
}

function menuStepWithColour() {
  requirePermissions_();
  const question = 'Type a colour for the map to learn, such as #ff8800.';
  const colour = prompt_('Step with my colour', question);
  if (colour === undefined) return;
  runFromMenu_('Taking one step…', () => learnFromMenu_('step', { colour }, getOptions()));
}

function menuOptions() {
  showSidebar_('Options', 'Colour map options');
}

/** @param {Options} options */
function initializeMap(options) {
  return runJob_('initialize', { ...mapOf_(options) });
}

/** @param {Options} options */
function trainMap(options) {
  const { steps, animate = true, gif } = options;
  return runJob_('train', { steps, animate, gif, map: mapOf_(options) });
}

/** @param {Options} options */
function stepMap(options) {
  return runJob_('step', { colour: options.colour, map: mapOf_(options) });
}

/**
 * The saved options are out of sight here, so they never replace the map that is on the screen.
 * @param {string} job
 * @param {object} fields
 * @param {Options} saved
 */
function learnFromMenu_(job, fields, saved) {
  const map = mapOf_(saved);
  return runJob_(job, { ...fields, map, if_different: map && 'keep' });
}

/**
 * The options that describe a map, or nothing if none is set.
 * @param {Options} options
 */
function mapOf_({ shape, rows, columns, layers, seed, recipe }) {
  const map = { shape, rows, columns, layers, seed, recipe };
  return Object.values(map).some((value) => value !== undefined) ? map : undefined;
}

/** @returns {Options} */
function getOptions() {
  return JSON.parse(PropertiesService.getUserProperties().getProperty('colourMapOptions') ?? '{}');
}

/** @param {Options} options */
function saveOptions(options) {
  PropertiesService.getUserProperties().setProperty('colourMapOptions', JSON.stringify(options));
}
