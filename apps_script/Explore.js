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
  const draft = PropertiesService.getUserProperties().getProperty(draftKey_(reply.result.id));
  return { ...reply, draft: draft && parseJson_(draft) };
}

/** @param {{result: number}} options */
function reviseResult(options) {
  const reply = runJob_('revise', options);
  keepDraft(options.result, null);
  return reply;
}

/** @param {object} options */
function extractRows(options) {
  return replyOrProblem_(() => runJob_('extract', options));
}

/**
 * Keeps unsaved edits for this user, since a dialog cannot stop its own closing.
 * @param {number} result
 * @param {object | null} draft
 */
function keepDraft(result, draft) {
  const properties = PropertiesService.getUserProperties();
  if (draft) properties.setProperty(draftKey_(result), JSON.stringify(draft));
  else properties.deleteProperty(draftKey_(result));
}

/** @param {number} result */
function draftKey_(result) {
  return `draft:${SpreadsheetApp.getActive().getId()}:${result}`;
}
