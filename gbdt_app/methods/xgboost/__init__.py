"""XGBoost's variant of gradient boosting. It takes what it lacks from `boosting/`."""
