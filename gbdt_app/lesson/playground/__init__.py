"""Builds what the Playground shows from a fit. `gbdt_app/web/playground/types.d.ts` has the same shapes."""
