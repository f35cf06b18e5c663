table_name: stores
schema: main
description: The choices of the store filter.
sql: SELECT DISTINCT store FROM main.order_lines WHERE store IS NOT NULL
columns:
  - {column_name: store, verbose_name: Store, type: VARCHAR}
metrics: []
uuid: c8cd7ba0-ddde-45ca-a139-551cfc571e6a
database_uuid: 279fbf23-7d83-4a3b-9bac-f83f13d6fafd
version: 1.0.0
