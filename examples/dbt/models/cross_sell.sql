-- The best thing to offer with each product.
select antecedent as product, consequent as offer, confidence, lift, consequent_value
from {{ ref('basket_rules') }}
where size = 2
qualify row_number() over (partition by antecedent order by confidence desc, consequent) = 1
