"""AdaBoost: weights, a tree, its error and its say."""
