"""What each job is asked and what it replies: the REST bodies, shared by the command line."""
