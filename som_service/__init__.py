"""The jobs of SOM Sheets, and the REST API and command line that run them."""
