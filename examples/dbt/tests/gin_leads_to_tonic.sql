-- The synthetic shop was made with this habit, so the project must find it.
select 1
where not exists (select * from {{ ref('cross_sell') }} where product = 'gin' and offer = 'tonic')
