"""Another library's model, as `explain` takes it. Its trees are shown and checked, and not derived."""
