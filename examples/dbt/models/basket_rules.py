import sqlminer


def model(dbt, session):
    """Mines with the options in models.yml, into a schema of its own: dbt runs models at once."""
    options, into = dbt.config.meta_get("sqlminer"), f"{dbt.this.identifier}_model"
    return sqlminer.mine(dbt.ref("order_lines"), con=session, into=into, **options).key_rules
