// What apps_script/bundling.py adds to the sources.
declare const INSTALLATION: { address: string; isAddOn: boolean };
declare const PAGES: Record<string, string>;
