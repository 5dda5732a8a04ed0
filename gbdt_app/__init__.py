"""The GBDT Lab app. Nothing here is public but the `gbdt-lab` command."""
