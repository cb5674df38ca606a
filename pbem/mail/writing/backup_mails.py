"""This module has the words of the mails about backups."""

from pbem.mail.writing.host_mails import host_view
from pbem.mail.writing.views import MailView, Reader, view_of
from pbem.present.backups import backup_news
from pbem.service.notifications.backup_kinds import BackupMail
from pbem.service.notifications.kind import Dispatch


@view_of.register
def backup(content: BackupMail, reader: Reader, mail: Dispatch) -> MailView:
    headline, advice = backup_news(reader.words, content.topic)
    return host_view(reader.words, headline, content.cause, advice)
