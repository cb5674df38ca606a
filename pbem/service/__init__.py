"""What people do. Every door (page, API, mail, command line) leads here."""
