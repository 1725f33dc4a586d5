// Google's UrlFetchApp reference documents this option; the published types lack it.
declare namespace GoogleAppsScript.URL_Fetch {
  interface URLFetchRequestOptions {
    timeoutSeconds?: number;
  }
}
