import sqlminer


def model(dbt, session):
    """Mines with the options in models.yml. The whole model stays in the schema `mining`."""
    options = dbt.config.meta_get("sqlminer")
    return sqlminer.mine(dbt.ref("order_lines"), con=session, **options).key_rules
