"""Refusals, worded for the person in the sheet."""

from pydantic import BaseModel, ValidationError


class RefusalError(Exception):
    """The message says what is wrong, where, and what to do. It never quotes a cell's value."""

    def __init__(self, code: str, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status


def invalid_request(error: ValidationError, model: type[BaseModel]) -> RefusalError:
    sentences = []
    for problem in error.errors(include_input=False)[:3]:
        name = ".".join(map(str, problem["loc"]))[:80]
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        if problem["type"] == "extra_forbidden":
            sentences.append(f"This job has no option {name}; leave it out.")
        elif problem["type"] == "model_type" and not name:
            sentences.append('Send a JSON object, such as {"spreadsheet_id": "..."}.')
        elif not name:
            sentences.append(f"{reason}.")
        else:
            field = model.model_fields.get(str(problem["loc"][0]))
            hint = (field and field.description) or ""
            sentences.append(f"Correct {name}: {reason[0].lower()}{reason[1:]}. {hint}".strip())
    return RefusalError("invalid_request", " ".join(sentences))
