"""Refuses every connection and name look-up that is not loopback.

Its folder is on PYTHONPATH during the tests, so the processes that they start load it too.
"""

import sys

LOOPBACK = {"127.0.0.1", "::1", "localhost", None}


def refuse_other_hosts(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    if host not in LOOPBACK:
        raise RuntimeError(f"Tests may reach loopback only, not {host}")


sys.addaudithook(refuse_other_hosts)
