"""The reply of check."""

from pydantic import Field

from som_sheets.jobs.schemas import Reply
from som_sheets.schemas import Message


class Finding(Message):
    assumption: str
    holds: bool
    error: str = Field("", description="The message of a request that failed.")


class CheckReply(Reply):
    passed: bool = Field(description="Whether every assumption holds.")
    findings: list[Finding]
    report_seconds: float | None = Field(description="What mapping a sample table took.")
    bug_report: str = Field(description="Text to paste. It holds no id, title or cell.")
