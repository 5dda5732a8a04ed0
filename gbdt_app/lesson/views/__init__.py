"""What a reader can open beside the steps: the "why" views, convergence and a new row's prediction."""
