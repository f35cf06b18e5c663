table_name: finding_periods
schema: mining
description: One row per finding and period.
main_dttm_col: period
# A native filter reaches a dataset by column name, so the label columns are those of findings.
sql: |
  SELECT f.item_label, f.partner_label, f.item_label || ' → ' || f.partner_label AS rule,
         f.rank AS place, t.period, t.count, t.antecedent_count
  FROM mining.rule_periods AS t
  JOIN mining.findings AS f ON f.rule_id = t.rule_id
columns:
  - {column_name: item_label, verbose_name: Item, type: VARCHAR}
  - {column_name: partner_label, verbose_name: Partner, type: VARCHAR}
  - {column_name: rule, verbose_name: Rule, type: VARCHAR}
  - {column_name: place, verbose_name: Rank, type: BIGINT}
  - {column_name: period, verbose_name: Period, type: DATE, is_dttm: true}
  - {column_name: count, verbose_name: Baskets with both, type: BIGINT}
  - {column_name: antecedent_count, verbose_name: Baskets with the item, type: BIGINT}
metrics:
  # From the counts, so that it stays right at a coarser time grain. An average would not.
  - metric_name: confidence
    verbose_name: Confidence
    expression: SUM("count") / NULLIF(SUM(antecedent_count), 0)
  - metric_name: best_place
    verbose_name: Rank
    expression: MIN(place)
uuid: 886a976e-a263-4a6c-a3b1-f7f65f995ef7
database_uuid: 279fbf23-7d83-4a3b-9bac-f83f13d6fafd
version: 1.0.0
