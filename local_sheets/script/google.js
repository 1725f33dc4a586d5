// Stand-ins for Google's globals: only what the product uses, and an error for all the rest.
// Whatever has state or touches the world is a method of Services in services.py.
(() => {
  const callPython = globalThis.callPython;
  delete globalThis.callPython;

  function service(name, ...values) {
    const { value, error } = JSON.parse(callPython(name, JSON.stringify(values)));
    if (error) throw Object.assign(new Error(error), { name: 'Exception' });
    return value;
  }

  /** An object that refuses unknown members, and calls with the wrong number of arguments. */
  function strict(name, members) {
    return new Proxy(members, {
      get(target, key) {
        if (typeof key === 'symbol') return undefined;
        if (!(key in target)) service('missing', `${name}.${key}`);
        const member = target[key];
        if (typeof member !== 'function') return member;
        return (...values) => {
          if (values.length !== member.length) {
            service('missing', `${name}.${key} with ${values.length} arguments`);
          }
          return member(...values);
        };
      },
    });
  }

  const choices = (name, ...keys) => strict(name, Object.fromEntries(keys.map((k) => [k, k])));

  function sheet(id) {
    const self = strict('Sheet', {
      getSheetId: () => id,
      getName: () => service('tab_title', id),
      activate: () => (service('activate', id), self),
    });
    return self;
  }

  function activeRange() {
    const a1 = service('selection');
    return strict('Range', { getA1Notation: () => a1 });
  }

  const spreadsheet = strict('Spreadsheet', {
    getId: () => service('spreadsheet_id'),
    getActiveSheet: () => sheet(service('active_tab')),
    getActiveRange: activeRange,
    getSheetById: (id) => (service('tab_title', id) === null ? null : sheet(id)),
    toast: (text, title, seconds) => service('toast', text, title, seconds),
  });

  function menu(title) {
    const items = [];
    const self = strict('Menu', {
      addItem: (label, name) => (items.push([label, name]), self),
      addSeparator: () => (items.push(null), self),
      addToUi: () => service('add_menu', title, items),
    });
    return self;
  }

  const ui = strict('Ui', {
    Button: choices('Button', 'OK', 'CANCEL', 'YES', 'NO', 'CLOSE'),
    ButtonSet: choices('ButtonSet', 'OK', 'OK_CANCEL', 'YES_NO', 'YES_NO_CANCEL'),
    createMenu: menu,
    createAddonMenu: () => menu('Extensions'),
    alert: (title, text, buttons) => service('ask', title, text, buttons, false)[0],
    prompt(title, text, buttons) {
      const [button, typed] = service('ask', title, text, buttons, true);
      return strict('PromptResponse', {
        getSelectedButton: () => button,
        getResponseText: () => typed,
      });
    },
    showSidebar: (page) => service('sidebar', page.getTitle(), page.getContent()),
    showModalDialog: (page, title) =>
      service('modal', title, page.getContent(), page.getWidth(), page.getHeight()),
  });

  globalThis.SpreadsheetApp = strict('SpreadsheetApp', {
    getActive: () => (service('open_spreadsheet'), spreadsheet),
    getActiveRange: activeRange,
    getUi: () => ui,
    flush() {}, // No stand-in writes a cell, so nothing is ever buffered.
  });

  function htmlOutput(content) {
    let [title, width, height] = ['', 500, 300];
    const self = strict('HtmlOutput', {
      getContent: () => content,
      getTitle: () => title,
      setTitle: (text) => ((title = text), self),
      getWidth: () => width,
      setWidth: (pixels) => ((width = pixels), self),
      getHeight: () => height,
      setHeight: (pixels) => ((height = pixels), self),
    });
    return self;
  }

  globalThis.HtmlService = strict('HtmlService', { createHtmlOutput: htmlOutput });

  function properties(store) {
    const self = strict('Properties', {
      getProperties: () => service('properties', store),
      getProperty: (key) => service('properties', store)[key] ?? null,
      setProperty: (key, value) => (service('set_property', store, key, `${value}`), self),
      deleteProperty: (key) => (service('delete_property', store, key), self),
      setProperties(values) {
        for (const [key, value] of Object.entries(values)) self.setProperty(key, value);
        return self;
      },
    });
    return self;
  }
  globalThis.PropertiesService = strict('PropertiesService', {
    getUserProperties: () => properties('user'),
    getScriptProperties: () => properties('script'),
  });

  globalThis.LockService = strict('LockService', {
    getDocumentLock: () => strict('Lock', {
      tryLock: (milliseconds) => service('try_lock', milliseconds),
      releaseLock: () => service('release_lock'),
    }),
  });

  globalThis.ScriptApp = strict('ScriptApp', {
    AuthMode: choices('AuthMode', 'FULL', 'LIMITED', 'NONE'),
    getOAuthToken: () => service('token'),
    requireAllScopes: (mode) => service('require_all_scopes', mode),
  });

  globalThis.UrlFetchApp = strict('UrlFetchApp', {
    fetch(url, options) {
      const { status, text, headers } = service('fetch', url, options);
      return strict('HTTPResponse', {
        getResponseCode: () => status,
        getContentText: () => text,
        getHeaders: () => headers,
      });
    },
  });

  function isPlain(value) {
    if (typeof value !== 'object' || value === null) return typeof value !== 'function';
    const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    return plain && Object.values(value).every(isPlain);
  }

  const builtIns = new Set(Object.getOwnPropertyNames(globalThis));

  // The entry point. Google hands a sidebar null when the result holds a Date or the like.
  return (name, valuesJson) => {
    try {
      const isScripts = Object.hasOwn(globalThis, name) && !builtIns.has(name);
      if (!isScripts || typeof globalThis[name] !== 'function') throw `Script function not found: ${name}`;
      const value = globalThis[name](...JSON.parse(valuesJson));
      return JSON.stringify({ value: isPlain(value) ? value : null });
    } catch (error) {
      return JSON.stringify({ error: String(error) });
    }
  };
})();
