"""How a request says which table to read, and how."""

from som_service.messages.common import JobRequest


class TableRequest(JobRequest):
    pass
