"""What all readers share: the web server, its processes, its turn at the processor and its memory."""
