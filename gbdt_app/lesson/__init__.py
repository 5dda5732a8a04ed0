"""Model → steps, built lazily from blocks. `steps.build_step` is the way in."""
