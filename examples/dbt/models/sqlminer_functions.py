import sqlminer


def model(dbt, session):
    """Installs the SQL functions. A model that calls one depends on this model, so it runs later."""
    sqlminer.install(session)
    return session.sql("SELECT $version AS version", params={"version": sqlminer.__version__})
