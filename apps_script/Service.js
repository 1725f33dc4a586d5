/** Talks to the SOM Sheets service, which makes every decision and writes every cell. */

/**
 * @typedef {{message: string, notices?: string[], tabs?: {id: number, title: string}[]}} Reply
 */

// Longer than Cloud Run waits (300 s), shorter than a script may run (360 s).
const FETCH_TIMEOUT_SECONDS = 330;
const LOCK_WAIT_MILLISECONDS = 500;
const HTTPS_ONLY =
  'The address must start with https:// and look like https://som.example.com, ' +
  'because your Google token is sent to it.';
const MAY_HAVE_FINISHED = 'The run may have finished: look at the sheet before you try again.';

class OtherJobError extends Error {}

/**
 * Runs a job on the active tab, one at a time in each spreadsheet, and shows the tab it wrote.
 * @param {string} job
 * @param {object} options Those that are undefined are left to the service.
 * @returns {Reply}
 */
function runJob_(job, options) {
  const connection = requiredConnection_();
  const lock = LockService.getDocumentLock();
  if (!lock.tryLock(LOCK_WAIT_MILLISECONDS)) {
    const message = 'Another SOM job is running in this spreadsheet. Try again when it has ended.';
    throw new OtherJobError(message);
  }
  try {
    const reply = postJob_(connection, job, options);
    const [tab] = reply.tabs ?? [];
    if (!tab || activateTab_(tab.id)) return reply;
    return { ...reply, message: `${reply.message} Open the tab ${tab.title}.` };
  } finally {
    lock.releaseLock();
  }
}

/**
 * Tells whether it worked. The script may not yet see a tab that the service has just made, and
 * Sheets may time out while it takes in a large one. The job is done all the same.
 * @param {number} id
 */
function activateTab_(id) {
  try {
    SpreadsheetApp.flush();
    return Boolean(SpreadsheetApp.getActive().getSheetById(id)?.activate());
  } catch {
    return false;
  }
}

/**
 * @param {Connection} connection
 * @param {string} job
 * @param {object} options
 * @returns {Reply}
 */
function postJob_({ address, key }, job, options) {
  const spreadsheet = SpreadsheetApp.getActive();
  SpreadsheetApp.flush();
  return fetchJson_(address, `/v1/${job}`, {
    method: 'post',
    contentType: 'application/json',
    headers: { 'X-Google-Token': ScriptApp.getOAuthToken(), 'X-Service-Key': key },
    payload: JSON.stringify({
      tab_id: spreadsheet.getActiveSheet().getSheetId(),
      ...options,
      spreadsheet_id: spreadsheet.getId(),
    }),
  });
}

/**
 * The only fetch. Returns the reply's JSON, or throws an error written for the user.
 * @param {string} address
 * @param {string} path
 * @param {GoogleAppsScript.URL_Fetch.URLFetchRequestOptions} [request]
 * @returns {any}
 */
function fetchJson_(address, path, request = {}) {
  if (!isHttps_(address)) throw new Error(HTTPS_ONLY);
  const isJob = 'payload' in request;
  const aftermath = isJob ? MAY_HAVE_FINISHED : 'Try again in a minute.';
  let response;
  try {
    response = UrlFetchApp.fetch(address + path, {
      ...request,
      followRedirects: false, // A redirect would carry the token and the key elsewhere.
      muteHttpExceptions: true,
      timeoutSeconds: FETCH_TIMEOUT_SECONDS,
    });
  } catch (error) {
    // Google's message may quote the request, and it goes to the user's page.
    const secrets = Object.values(request.headers ?? {});
    const cause = secrets.reduce((text, secret) => text.split(secret).join('…'), messageOf_(error));
    const advice = /time(d )?out/i.test(cause)
      ? aftermath
      : 'Check the address, and that the service is running and open to the internet.';
    throw new Error(`The service did not answer (${cause}). ${advice}`);
  }

  const status = response.getResponseCode();
  const body = parseJson_(response.getContentText());
  if (status === 200 && body) return body;
  if (INSTALLATION.isAddOn && body?.error?.code === 'bad_key') {
    throw new Error(`The service refused the key. ${ASK_PUBLISHER} ${PUBLISHERS_KEY}`);
  }
  const wait = retryAdvice_(response);
  // Only a job's error is written for the user: a failed health check means a wrong address.
  if (isJob && body?.error?.message) {
    const message = `${body.error.message} ${wait}`.trim();
    throw Object.assign(new Error(message), { problem: { ...body.error, message } });
  }
  if (status === 429 || status === 503) {
    throw new Error(`The service is busy (HTTP ${status}). ${wait || aftermath}`);
  }
  if (status === 504) throw new Error(`The service took too long (HTTP 504). ${aftermath}`);
  if (status >= 500) throw new Error(`The service failed (HTTP ${status}). ${aftermath}`);
  if (status === 413) throw new Error('This is too large to send to the service. Send less.');
  throw notTheService_(address, status);
}

/**
 * @param {string} address
 * @param {number} status
 */
function notTheService_(address, status) {
  let what = 'did not answer as a SOM Sheets service';
  if (status >= 300 && status < 400) what = 'redirects to another address';
  if (status === 401 || status === 403) what = 'does not let the public reach the service';
  const advice = INSTALLATION.isAddOn
    ? `${ASK_PUBLISHER} check the service.`
    : `Check the address in ${CONNECT_ITEM}`;
  return new Error(`${address} ${what} (HTTP ${status}). ${advice}`);
}

/** @param {string} address */
function isHttps_(address) {
  return /^https:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/i.test(address);
}

/** @param {GoogleAppsScript.URL_Fetch.HTTPResponse} response */
function retryAdvice_(response) {
  const headers = Object.entries(response.getHeaders());
  const seconds = Number(headers.find(([name]) => /^retry-after$/i.test(name))?.[1]);
  return seconds > 0 ? `You can try again in ${seconds} second${seconds === 1 ? '' : 's'}.` : '';
}

/**
 * @param {string} text
 * @returns {any} Null for a page that is not JSON, such as a gateway's error.
 */
function parseJson_(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
