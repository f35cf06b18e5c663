select order_id, ordered_at, store, sku, product, quantity, price
from read_csv('{{ var("orders") }}')
where quantity > 0
