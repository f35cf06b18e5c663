-- The synthetic shop was made with this habit from October on, so the last 90 days must show it.
select 1
where not exists (
    select * from {{ ref('recent_findings') }}
    where item_label = 'matcha' and partner_label = 'oat drink'
)
