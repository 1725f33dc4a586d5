/**
 * Which service to call. In a spreadsheet's own script each user connects, since every editor can
 * read script properties. An add-on's users cannot, so its publisher keeps the key there.
 */

/** @typedef {{address: string, key: string}} Connection */

const CONNECT_ITEM = 'SOM ▸ Connect to service…';
const KEY_PATTERN = /^[ -~]+$/; // what a header can hold
const ASK_PUBLISHER = 'Ask whoever published this add-on to';
const PUBLISHERS_KEY = 'set its script property serviceKey to the service’s key.';

/** By prompts, which work where several Google accounts are signed in. Sidebars do not. */
function menuConnect() {
  requirePermissions_();
  const saved = usersConnection_();
  const known = saved.address || INSTALLATION.address;
  const typedAddress = prompt_(
    'Connect to service (1 of 2)',
    known
      ? `Leave this empty to use\n${known}\nor paste another service’s address.`
      : 'Paste the service’s address, such as https://som.example.com',
  );
  if (typedAddress === undefined) return;
  const address = tidyAddress_(typedAddress) || known;
  if (!isHttps_(address)) return alert_(HTTPS_ONLY);
  const keeping = address === saved.address ? ' Leave this empty to keep the saved one.' : '';
  const key = prompt_(
    'Connect to service (2 of 2)',
    `Each job sends ${address} a Google token that opens all your spreadsheets for a short time, ` +
      'so go on only if you trust that service. Editors of this file could capture the token ' +
      `and the key by changing its script.\n\nPaste the service key.${keeping}`,
  );
  if (key !== undefined) runFromMenu_('Testing the connection…', () => connect(address, key));
}

/**
 * Tests an address and a key, and saves them for this user if they work.
 * @param {string} typedAddress
 * @param {string} typedKey Empty to keep the saved key, which is sent to the saved address only.
 * @returns {Reply}
 */
function connect(typedAddress, typedKey) {
  if (INSTALLATION.isAddOn) throw new Error('This add-on’s publisher sets its connection.');
  const address = tidyAddress_(typedAddress);
  const saved = usersConnection_();
  const key = typedKey.trim() || (address === saved.address ? saved.key : '');
  if (!KEY_PATTERN.test(key)) {
    throw new Error('Paste the service key: the value of SOM_SERVICE_KEY where the service runs.');
  }
  // No secret is sent until the address has answered as the service.
  if (fetchJson_(address, '/health').service !== 'som-sheets') {
    throw notTheService_(address, 200);
  }
  const reply = postJob_({ address, key }, 'connect', {});
  PropertiesService.getUserProperties().setProperties({ serviceUrl: address, serviceKey: key });
  return reply;
}

/** @returns {Connection} */
function requiredConnection_() {
  if (INSTALLATION.isAddOn) {
    const key = (PropertiesService.getScriptProperties().getProperty('serviceKey') ?? '').trim();
    if (KEY_PATTERN.test(key)) return { address: INSTALLATION.address, key };
    throw new Error(`No service is connected yet. ${ASK_PUBLISHER} ${PUBLISHERS_KEY}`);
  }
  const connection = usersConnection_();
  if (connection.address && connection.key) return connection;
  throw new Error(`No service is connected yet. Choose ${CONNECT_ITEM} first.`);
}

/** @returns {Connection} */
function usersConnection_() {
  const saved = PropertiesService.getUserProperties().getProperties();
  return { address: saved.serviceUrl ?? '', key: saved.serviceKey ?? '' };
}

/** @param {string} typed */
function tidyAddress_(typed) {
  return typed.trim().replace(/\/+$/, '');
}
