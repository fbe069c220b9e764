"""From a scenario to cells, to blocks of deals, to workers, to Parquet, and back to figures."""
