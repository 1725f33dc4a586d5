"""Requests and replies of the jobs that map a table."""

from som_service.messages.common import JobRequest, Reply
from som_service.messages.table import TableRequest


class InspectRequest(TableRequest):
    pass


class AnalyzeRequest(TableRequest):
    pass


class PlaceRequest(TableRequest):
    pass


class RemoveRequest(JobRequest):
    pass


class InspectReply(Reply):
    pass


class AnalyzeReply(Reply):
    pass


class PlaceReply(Reply):
    pass
