const byId = (id) => document.getElementById(id);

const address = location.origin + location.pathname.replace(/\/+$/, '');
const isHttps = location.protocol === 'https:';
byId(isHttps ? 'reachable' : 'unreachable').hidden = false;
if (isHttps) {
  byId('address').textContent = address;
  byId('code').textContent = byId('code').textContent
    .replace('{"address": ""', () => `{"address": ${JSON.stringify(address)}`);
}

for (const button of document.querySelectorAll('[data-copies]')) {
  const [file, label] = [byId(button.dataset.copies), button.textContent];
  button.ariaLive = 'polite';
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(file.value);
      button.textContent = 'Copied';
    } catch { // Without https or permission there is no clipboard.
      file.select();
      button.textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C or ⌘C';
    }
    setTimeout(() => { button.textContent = label; }, 3000);
  });
}
