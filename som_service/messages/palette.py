"""The request and reply of the palette job."""

from som_service.messages.common import JobRequest, Reply


class PaletteRequest(JobRequest):
    pass


class PaletteReply(Reply):
    pass
