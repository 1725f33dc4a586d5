// What the spreadsheet's script puts on the screen: its menu, toasts, dialogs and sidebar.

import { $, element, focusCells, post, showProblem } from './page.js';

const BUTTON_LABELS = { OK: 'OK', CANCEL: 'Cancel', YES: 'Yes', NO: 'No' };
const SANDBOX = 'allow-scripts allow-forms allow-downloads allow-modals allow-popups';
const [dialog, sidebar, modal] = ['dialog', '#sidebar', '#modal'].map($);

let dialogId = 0;
let sidebarId = null;
let modalId = null;
let running = 0;

/** `run(name, values)` calls a function of the script. */
export async function startScript(run) {
  dialog.addEventListener('close', () => {
    const answer = { id: dialogId, button: dialog.returnValue, text: $('dialog input').value };
    post('answer', answer).catch(showProblem);
  });
  $('#sidebar button').addEventListener('click', closeSidebar);
  $('#modal button').addEventListener('click', () => modal.close());
  modal.addEventListener('close', () => {
    $('#modal iframe')?.remove(); // As at Google, its page is neither asked nor told.
    post('close-modal').catch(showProblem);
  });

  document.addEventListener('keydown', (event) => {
    // By its code, since Option+M types a letter of its own on a Mac. AltGr counts as Ctrl+Alt.
    const isShortcut = event.key === 'F10' || (event.altKey && !event.ctrlKey && event.code === 'KeyM');
    if (!isShortcut || dialog.open || modal.open) return;
    event.preventDefault();
    $('[role=menu]')?.showPopover();
  });

  window.addEventListener('message', async ({ source, data, ports: [port] }) => {
    const frame = [...document.querySelectorAll('iframe')].find((each) => each.contentWindow === source);
    if (data.size && modal.contains(frame ?? null)) Object.assign(frame, data.size);
    if (!frame || data.size) return;
    port.postMessage(await run(data.name, data.values).catch(({ message }) => ({ error: message })));
  });

  const { items } = await post('menu');
  for (const title of new Set(items.map((item) => item.menu))) {
    addMenu(title, items.filter((item) => item.menu === title), run);
  }
}

function addMenu(title, items, run) {
  const list = element('div', { role: 'menu', popover: 'auto' });
  const opener = element('button', { textContent: title, ariaHasPopup: 'menu', popoverTargetElement: list });
  list.addEventListener('beforetoggle', () => {
    const { left, bottom } = opener.getBoundingClientRect();
    list.style.cssText = `left: ${left}px; top: ${bottom}px`;
  });
  list.addEventListener('keydown', (event) => {
    const buttons = [...list.querySelectorAll('button')];
    const at = buttons.indexOf(event.target);
    const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Tab' || event.key === 'Escape') {
      list.hidePopover();
      if (event.key === 'Tab') return opener.focus(); // The key then moves on from there.
      focusCells();
    } else if (next === undefined) {
      return;
    } else {
      buttons.at(next).focus();
    }
    event.preventDefault();
  });
  for (const item of items) {
    if (item.starts_group) list.append(element('hr'));
    const onclick = async () => {
      list.hidePopover();
      focusCells();
      $('#running').hidden = !++running;
      await run(item.function, []).catch(showProblem);
      $('#running').hidden = !--running;
    };
    const onpointermove = ({ target }) => target.focus();
    list.append(element('button', { role: 'menuitem', textContent: item.label, onclick, onpointermove }));
  }
  list.querySelector('button').autofocus = true;
  $('#menus').append(opener, list);
}

export async function showScriptState(state) {
  $('#toast').hidden = !state.toast;
  setText('#toast b', state.toast?.title);
  setText('#toast p', state.toast?.text);
  if (state.dialog && state.dialog.id !== dialogId && !dialog.open) showDialog(state.dialog);
  if (state.sidebar !== sidebarId) {
    sidebarId = state.sidebar;
    await showSidebar(await post('sidebar'));
  }
  if (state.modal !== modalId) {
    modalId = state.modal;
    if (modalId) await showModal(await post('modal'));
  }
}

/** Leaves unchanged text alone, or a screen reader would say it again. */
function setText(selector, text = '') {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

function showDialog({ id, title, text, buttons, wants_text: wantsText }) {
  dialogId = id;
  setText('dialog h2', title);
  setText('dialog p', text);
  Object.assign($('dialog input'), { hidden: !wantsText, value: '' });
  $('dialog div').replaceChildren(...buttons.map((value) =>
    element('button', { value, textContent: BUTTON_LABELS[value] })));
  dialog.returnValue = 'CLOSE';
  dialog.showModal();
}

async function showSidebar({ title, html }) {
  $('#sidebar iframe')?.remove();
  sidebar.hidden = !html;
  if (!html) return;
  setText('#sidebar h2', title);
  sidebar.append(await frameOf(title, html));
}

async function showModal({ title, html, width, height }) {
  if (!html) return;
  const frame = Object.assign(await frameOf(title, html), { width, height });
  $('#modal iframe')?.remove();
  setText('#modal h2', title);
  modal.append(frame);
  modal.showModal();
}

async function frameOf(title, html) {
  // The frame has no origin of its own, so it may load nothing from here: the bridge goes inline.
  const bridge = await (await fetch('/view/static/bridge.js')).text();
  const srcdoc = `<!DOCTYPE html><script>${bridge}</script>${html}`;
  return element('iframe', { title, sandbox: SANDBOX, srcdoc });
}

function closeSidebar() {
  showSidebar({});
  post('close-sidebar').catch(showProblem);
}
