"""The REST service, and the list of jobs that it shares with the command line."""
