/** Help, and the check of a spreadsheet. Their pages need no call to the script. */

function menuHelp() {
  requirePermissions_();
  const page = page_('Help', { isAddOn: INSTALLATION.isAddOn });
  SpreadsheetApp.getUi().showSidebar(page.setTitle('SOM Sheets help'));
}

function menuCheck() {
  requirePermissions_();
  const ui = SpreadsheetApp.getUi();
  const title = 'Check this spreadsheet';
  const plan =
    'This tries every kind of request that SOM Sheets sends to Google, with your own rights, ' +
    'and times a report on a made-up table.\n\nIt adds scratch tabs and then removes them. ' +
    'Your own tabs are not changed. It may take a minute or two.';
  if (ui.alert(title, plan, ui.ButtonSet.OK_CANCEL) !== ui.Button.OK) return;
  const reply = runFromMenu_('Checking…', () => runJob_('check', {}));
  if (reply) ui.showModalDialog(page_('CheckResult', reply).setWidth(620).setHeight(440), title);
}
