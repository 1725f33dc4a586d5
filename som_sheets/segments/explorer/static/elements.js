// Making elements. Text is only ever set as text, so a cell cannot become markup.

const $ = (selector) => document.querySelector(selector);

/** `element('p.muted', {title: 'x'}, 'text', child)`. Children that are falsy are left out. */
function element(kind, properties, ...children) {
  const [tag, ...classes] = kind.split('.');
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes.filter(Boolean));
  made.append(...children.filter(Boolean));
  return made;
}

/** For text from the sheet, which may run from right to left. */
const sheetText = (kind, text) => element(kind, { dir: 'auto', title: text }, text);

function badge({ id, colour }) {
  return element('span.badge', { style: `--colour: ${colour}` }, String(id));
}

/** Unlike `disabled`, this lets a button keep the focus. */
function enable(selector, isOn) {
  $(selector).ariaDisabled = String(!isOn);
}

function onPress(selector, act) {
  $(selector).addEventListener('click', ({ currentTarget }) => {
    if (currentTarget.ariaDisabled !== 'true') act();
  });
}

/** Replaces the children, and keeps the focus at the same place among them. */
function refill(parent, ...children) {
  const stops = () => [...parent.querySelectorAll('button, input')];
  const at = stops().indexOf(document.activeElement);
  parent.replaceChildren(...children.filter(Boolean));
  if (at >= 0) (stops()[at] ?? stops().at(-1) ?? parent).focus({ preventScroll: true });
}

/** Lets the arrow keys move among the buttons of a list. */
function moveByArrows(parent) {
  parent.addEventListener('keydown', (event) => {
    const buttons = [...parent.querySelectorAll('button:not([hidden])')];
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step || !buttons.includes(event.target)) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.target) + step]?.focus();
  });
}

/** For a screen reader. */
function speak(text) {
  if ($('#spoken').textContent !== text) $('#spoken').textContent = text;
}

function showNotice(kind, ...parts) {
  Object.assign($('#notice'), { className: kind, hidden: false });
  $('#notice p').replaceChildren(...parts);
}

function hideNotice() {
  $('#notice').hidden = true;
}
