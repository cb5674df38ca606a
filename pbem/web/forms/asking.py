"""A form acts on what its page showed, and asks first if that cannot be undone.

A program that posts to an address without a page is not asked, as it was shown nothing.
"""

from hashlib import sha256

from flask import request

from pbem.web.forms.origin import PAGE_ID

ANSWER = "yes-to"


class Question(Exception):
    def __init__(self, question: str, details: tuple[str, ...], yes: str) -> None:
        super().__init__(question)
        self.question, self.details, self.yes = question, details, yes
        self.fingerprint = sha256(repr((question, details)).encode()).hexdigest()


class Changed(Exception):
    """What the page showed is no longer so."""


def ask_first(question: str, *details: str, yes: str) -> None:
    """Returns only if these very words were agreed to; so if they change, it asks again."""
    asked = Question(question, details, yes)
    if PAGE_ID in request.form and request.form.get(ANSWER) != asked.fingerprint:
        raise asked


def require_as_shown(current: object) -> None:
    """The form's hidden field `shown` names what it was about when its page was drawn."""
    if request.form.get("shown", str(current)) != str(current):
        raise Changed
