table_name: slice_findings
schema: main
description: The findings of the stores and dates that the viewer chose, mined at each query.
# The viewer's values never become SQL: each store travels URL-encoded, and Superset parses the
# dates and writes them anew. Superset 6.1's where_in would miss a store with % or \ in its name.
# If the lines name a customer, add customer := 'customer_id' to the call: without it, a small
# slice is full of single households' habits.
sql: |
  {% set stores = filter_values('store', remove_filter=True) %}
  {% set dates = get_time_filter(strftime='%Y-%m-%d %H:%M:%S') %}
  WITH slice AS (
    SELECT * FROM main.order_lines
    WHERE quantity > 0
    {% if stores %} AND store::TEXT IN (
      {% for store in stores %} url_decode('{{ store | urlencode }}'){{ ',' if not loop.last }} {% endfor %}
    ) {% endif %}
    {% if dates.from_expr %} AND ordered_at >= TIMESTAMP '{{ dates.from_expr }}' {% endif %}
    {% if dates.to_expr %} AND ordered_at < TIMESTAMP '{{ dates.to_expr }}' {% endif %}
  )
  SELECT item_label, partner_label, count, expected, confidence, adjusted_lift, missed_baskets, rank
  FROM sqlminer.findings('slice', 'order_id', 'sku', label := 'product', "time" := 'ordered_at')
columns:
  - {column_name: item_label, verbose_name: Item, type: VARCHAR}
  - {column_name: partner_label, verbose_name: Partner, type: VARCHAR}
  - {column_name: count, verbose_name: Baskets with both, type: BIGINT}
  - {column_name: expected, verbose_name: Expected, type: DOUBLE}
  - {column_name: confidence, verbose_name: Confidence, type: DOUBLE}
  - {column_name: adjusted_lift, verbose_name: Times as often, type: DOUBLE}
  - {column_name: missed_baskets, verbose_name: Baskets that missed the partner, type: BIGINT}
  - {column_name: rank, verbose_name: Rank, type: BIGINT}
metrics: []
uuid: fc018261-dec1-474b-81bc-080e539443bb
database_uuid: 279fbf23-7d83-4a3b-9bac-f83f13d6fafd
version: 1.0.0
