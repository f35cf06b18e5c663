slice_name: Top pairs
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [item_label, partner_label, count, support, confidence, lift]
  order_by_cols: ['["count", false]', '["confidence", false]', '["rule_id", true]']
  row_limit: 100
  show_cell_bars: true
  color_pn: false
  column_config:
    count: {d3NumberFormat: ',d'}
    support: {d3NumberFormat: .2%}
    confidence: {d3NumberFormat: .1%}
    lift: {d3NumberFormat: .2f}
uuid: c8eed900-e517-4dcd-b8ce-a651754627d5
dataset_uuid: b8753939-ca16-401b-8576-891dc5a3f282
version: 1.0.0
