"""Work that no request asks for: deadlines, sending mail and the bot."""
