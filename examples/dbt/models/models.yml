models:
  - name: basket_rules
    description: The significant rules that are not redundant.
    config:
      meta:
        sqlminer:
          basket: order_id
          item: sku
          label: product
          value: quantity * price
          min_support: 0.01
    columns:
      - name: rule_id
        data_tests: [unique, not_null]
  - name: store_rules
    description: The same for each store.
    config:
      meta:
        sqlminer: {basket: order_id, item: sku, label: product, by: store, min_support: 0.03}
  - name: cross_sell
    columns:
      - name: product
        data_tests: [unique]
  - name: recent_findings
    description: The pairs that stand out in the last 90 days, mined in plain SQL.
    config:
      materialized: table  # a view would mine again at every read
    columns:
      - name: rank
        data_tests: [unique, not_null]
