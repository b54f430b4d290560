import sqlminer


def model(dbt, session):
    result = sqlminer.mine(session, source=dbt.ref("order_lines"), label="name", quantity="quantity")
    return result.findings
