"""What the Playground shows, built from a fit alone. `playground/types.d.ts` has the same shapes."""
