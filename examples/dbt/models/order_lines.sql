select order_id, sku, product, quantity, price
from read_csv('{{ var("orders") }}')
where quantity > 0
