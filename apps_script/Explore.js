/** The explorer's dialog. The service makes its page, and Explorer.html frames it. */

function menuExplore() {
  requirePermissions_();
  const page = page_('Explorer');
  SpreadsheetApp.getUi().showModalDialog(page.setWidth(1000).setHeight(600), 'Explore');
}

/**
 * It writes nothing, so it takes no lock.
 * @param {{result?: number}} options Without a result: the active tab's, or else the newest.
 */
function exploreResult(options) {
  const reply = /** @type {Reply & {result: {id: number}}} */ (
    postJob_(requiredConnection_(), 'explore', options)
  );
  const [version = 0] = draftVersions_(reply.result.id);
  const draft = PropertiesService.getUserProperties().getProperty(draftKey_(reply.result.id, version));
  return { ...reply, version, draft: draft && parseJson_(draft) };
}

/** @param {{result: number}} options */
function reviseResult(options) {
  const reply = runJob_('revise', options);
  deleteDrafts_(options.result, draftVersions_(options.result));
  return reply;
}

/** @param {object} options */
function extractRows(options) {
  return replyOrProblem_(() => runJob_('extract', options));
}

/**
 * Keeps unsaved edits for this user, since a dialog cannot stop its own closing. Calls may overtake
 * each other, so each version has a property of its own, and the highest counts.
 * @param {number} result
 * @param {number} version
 * @param {object | null} draft
 */
function keepDraft(result, version, draft) {
  PropertiesService.getUserProperties().setProperty(draftKey_(result, version), JSON.stringify(draft));
  deleteDrafts_(result, draftVersions_(result).slice(1));
}

/**
 * The highest first.
 * @param {number} result
 */
function draftVersions_(result) {
  const prefix = draftKey_(result, '');
  const keys = Object.keys(PropertiesService.getUserProperties().getProperties());
  return keys.filter((key) => key.startsWith(prefix)).map((key) => Number(key.slice(prefix.length)))
    .sort((a, b) => b - a);
}

/**
 * @param {number} result
 * @param {number[]} versions
 */
function deleteDrafts_(result, versions) {
  for (const version of versions) PropertiesService.getUserProperties().deleteProperty(draftKey_(result, version));
}

/**
 * @param {number} result
 * @param {number | string} version
 */
function draftKey_(result, version) {
  return `draft:${SpreadsheetApp.getActive().getId()}:${result}:${version}`;
}
