"""The Apps Script files, as package data: the demo runs them and users copy them to Google."""
