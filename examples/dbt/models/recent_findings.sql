-- depends_on: {{ ref('sqlminer_functions') }}

-- The pairs that stand out in the last 90 days of orders.
with recent as (
    select *
    from {{ ref('order_lines') }}
    where ordered_at > (select max(ordered_at) - interval 90 day from {{ ref('order_lines') }})
)

-- The demo shop has no customers. If yours has, add customer := 'customer_id': without it, a
-- small slice is full of single households' habits. DuckDB 1.4 needs the quotes around time.
select rank, item_label, partner_label, count, expected, adjusted_lift, confidence
from sqlminer.findings('recent', 'order_id', 'sku', label := 'product', "time" := 'ordered_at')
