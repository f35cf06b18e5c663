table_name: findings
schema: mining
description: One row per pair that meets more often than basket size and the month explain.
columns:
  - {column_name: item_label, verbose_name: Item, type: VARCHAR}
  - {column_name: partner_label, verbose_name: Partner, type: VARCHAR}
  - {column_name: count, verbose_name: Baskets with both, type: BIGINT}
  - {column_name: expected, verbose_name: Expected, type: DOUBLE}
  - {column_name: confidence, verbose_name: Confidence, type: DOUBLE}
  - {column_name: adjusted_lift, verbose_name: Times as often, type: DOUBLE}
  - {column_name: missed_baskets, verbose_name: Baskets that missed the partner, type: BIGINT}
  - {column_name: rank, verbose_name: Rank, type: BIGINT}
  - {column_name: rule_id, verbose_name: Rule ID, type: VARCHAR}
metrics: []
uuid: b8753939-ca16-401b-8576-891dc5a3f282
database_uuid: 279fbf23-7d83-4a3b-9bac-f83f13d6fafd
version: 1.0.0
