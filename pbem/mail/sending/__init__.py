"""Getting mail out: the postman and its transports."""
