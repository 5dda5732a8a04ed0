"""What AdaBoost and a forest share: one tree a round, grown on the target itself with weighted rows."""
