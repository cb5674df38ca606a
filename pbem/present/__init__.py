"""What people read and see: sentences, views and the board picture."""
