"""What every form on the site does, with no work of its own: see docs/pages.md."""
