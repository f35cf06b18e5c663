slice_name: Top findings
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [item_label, partner_label, count, expected, adjusted_lift, confidence, missed_baskets]
  order_by_cols: ['["rank", true]']
  row_limit: 100
  show_cell_bars: true
  color_pn: false
  column_config:
    count: {d3NumberFormat: ',d'}
    expected: {d3NumberFormat: ',.1f'}
    confidence: {d3NumberFormat: .1%}
    adjusted_lift: {d3NumberFormat: .2f}
uuid: c8eed900-e517-4dcd-b8ce-a651754627d5
dataset_uuid: b8753939-ca16-401b-8576-891dc5a3f282
version: 1.0.0
