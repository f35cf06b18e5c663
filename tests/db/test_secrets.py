"""Secrets in addresses and queries."""

import pytest

from sqlminer.db.secrets import masked


@pytest.mark.parametrize(
    "shown",
    [
        "postgresql://ann@corp:***@host/db",
        "postgresql://h:5432/d?user=a@b&password=***&sslmode=require",
        "md:shop?motherduck_token=***",
        "sc://host:port/;token=***",
        "host=h password=*** dbname=d",
        "host=h password = '***' dbname=d",
        "Driver=x;PWD={***};UID=ann",
        "AccountName=a;AccountKey=***;EndpointSuffix=x",
        "https://***@host/a.csv",
        "https://host/a.csv?X-Amz-Credential=***&X-Amz-Expires=60&X-Amz-Signature=***",
        "FROM 'https://host/a.csv?sv=1&sig=***' WHERE a = 'b@c'",
        "FROM 's3://bucket/a.csv?s3_access_key_id=***&s3_secret_access_key=***'",
        "FROM postgres_scan('host=h password=***', 'public', 'lines')",
        "FROM postgres_scan('password=''***'' host=h', 'public', 'lines')",
        "FROM postgres_scan('postgresql://ann:***@h/d', 'public', 'lines')",
    ],
)
@pytest.mark.parametrize("secret", ["hush", "hu%2Fsh+=="])
def test_only_the_secret_is_masked(shown, secret):
    assert masked(shown.replace("***", secret)) == masked(shown) == shown


@pytest.mark.parametrize("password", ["hu@sh", "hu/sh", "123/hush", "hu?sh", "hu 'sh", "hu:sh"])
def test_a_password_that_was_not_escaped(password):
    assert masked(f"postgresql://ann:{password}@h/d") == "postgresql://ann:***@h/d"


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://ann@host:5432/db?sslmode=require",
        "https://host:8080/ann@corp/a.csv?version=2",
        "abfss://lake@account/a.parquet",
        "data/key=7/a.parquet",
        "SELECT * FROM a JOIN b ON a.key=b.key AND a.token=b.token WHERE token='tea'",
        "FROM log WHERE page LIKE '%?key=%' AND token = word",
    ],
)
def test_text_without_a_secret_is_unchanged(text):
    assert masked(text) == text
