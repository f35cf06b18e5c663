select order_id, store, sku, product, quantity, price
from read_csv('{{ var("orders") }}')
where quantity > 0
