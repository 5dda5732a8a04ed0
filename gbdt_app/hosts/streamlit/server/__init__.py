"""What all readers share: the web server, its processes, its processor time and its memory."""
