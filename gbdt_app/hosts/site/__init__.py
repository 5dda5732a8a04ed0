"""Runs a session in a browser, under Pyodide. `web/site/worker.js` calls it, and `exports/site/` packs it."""
