// google.script.run for a sidebar or a dialog. Each call goes to the page around it, with a port
// for the reply.
(() => {
  function isPlain(value) {
    if (typeof value !== 'object' || value === null) return typeof value !== 'function';
    const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    return plain && Object.values(value).every(isPlain);
  }

  function call(name, values, onSuccess, onFailure) {
    if (!isPlain(values)) throw new TypeError('Failed due to illegal value in property');
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      if (data.error === undefined) onSuccess(data.value);
      else onFailure(Object.assign(new Error(data.error), { name: 'ScriptError' }));
    };
    parent.postMessage({ name, values }, '*', [port2]);
  }

  const runner = (onSuccess, onFailure) => new Proxy({}, {
    get(_, name) {
      if (name === 'withSuccessHandler') return (handler) => runner(handler, onFailure);
      if (name === 'withFailureHandler') return (handler) => runner(onSuccess, handler);
      if (typeof name !== 'string' || name.endsWith('_')) return undefined;
      return (...values) => call(name, values, onSuccess, onFailure);
    },
  });

  const host = {
    setWidth: (width) => parent.postMessage({ size: { width } }, '*'),
    setHeight: (height) => parent.postMessage({ size: { height } }, '*'),
  };

  window.google = { script: { run: runner(() => {}, reportError), host } };
})();
